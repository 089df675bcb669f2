#include "io/times.hpp"

// The library then reads the names of months itself, and so alike on every system.
#undef ONLY_C_LOCALE
#define ONLY_C_LOCALE 1

// GCC sees a path in date::from_stream() on which it reads unset seconds; no format here takes it.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <locale>
#include <sstream>
#include <string>

#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

struct DateFormat {
  const char* month_first;
  const char* day_first = month_first;
};

// %b is a month's English name, whole or short, and %a a weekday's.
constexpr std::array<DateFormat, 19> date_formats{{{"%Y-%m-%d"},
                                                   {"%Y/%m/%d"},
                                                   {"%Y.%m.%d"},
                                                   {"%m/%d/%Y", "%d/%m/%Y"},
                                                   {"%m-%d-%Y", "%d-%m-%Y"},
                                                   {"%m.%d.%Y", "%d.%m.%Y"},
                                                   {"%m/%d/%y", "%d/%m/%y"},
                                                   {"%m-%d-%y", "%d-%m-%y"},
                                                   {"%d.%m.%y"},
                                                   {"%d %b %Y"},
                                                   {"%d-%b-%Y"},
                                                   {"%d-%b-%y"},
                                                   {"%d/%b/%Y"},
                                                   {"%b %d, %Y"},
                                                   {"%b %d %Y"},
                                                   {"%a, %d %b %Y"},
                                                   {"%a, %b %d, %Y"},
                                                   {"%Y-%b-%d"},
                                                   {"%Y%m%d"}}};

std::istringstream& stream_of(std::string_view text) {
  thread_local std::istringstream stream = [] {
    std::istringstream classic;
    classic.imbue(std::locale::classic());
    return classic;
  }();
  stream.clear();
  stream.str(std::string(text));
  return stream;
}

// Removes a date in this format from the start of `text`.
std::optional<date::sys_days> take_date(std::string_view& text, const char* format) {
  std::istringstream& stream = stream_of(text);
  date::year_month_day day{};
  date::from_stream(stream, format, day);
  // %Y also reads a year of two digits, which %y is for.
  if (stream.fail() || !day.ok() || day.year() < date::year(1000)) return std::nullopt;
  const std::size_t length = text.size() - std::max<std::streamsize>(stream.rdbuf()->in_avail(), 0);
  // 1.2.10 is a version, and 2024111 is no one date.
  const bool needs_padding = std::string_view(format) == "%d.%m.%y" || format[2] == '%';
  if (needs_padding && length != 8) return std::nullopt;
  text.remove_prefix(length);
  return day;
}

// The same day a century earlier, if it is in the future and its format has a year of two digits.
date::sys_days in_the_past(date::sys_days day, std::string_view format) {
  const bool moves =
      format.find("%y") != std::string_view::npos && day > std::chrono::system_clock::now();
  return moves ? date::sys_days(date::year_month_day(day) - date::years(100)) : day;
}

std::optional<double> take_amount(std::string_view& text) {
  return parse_double(take_while(text, [](char c) { return is_digit(c) || c == '.'; }));
}

// Removes H:MM or H:MM:SS, with any AM or PM, and returns its seconds.
std::optional<double> take_clock(std::string_view& text) {
  const std::optional<double> hours = take_amount(text);
  if (!hours || !text.starts_with(':')) return std::nullopt;
  double seconds = 0;
  for (const double unit : {60, 1}) {
    if (!text.starts_with(':')) break;
    text.remove_prefix(1);
    const bool has_two_digits = text.size() >= 2 && is_digit(text[1]);
    const std::optional<double> amount = take_amount(text);
    if (!has_two_digits || !amount || *amount >= 61) return std::nullopt;
    seconds += unit * *amount;
  }
  text = trimmed(text);
  const std::string half = folded(text.substr(0, 2));
  if (half != "am" && half != "pm") return 3600 * *hours + seconds;
  text = trimmed(text.substr(2));
  return 3600 * ((*hours == 12 ? 0 : *hours) + (half == "pm" ? 12 : 0)) + seconds;
}

// Nothing, "Z", "UTC", "+01:00" or "GMT+1".
bool is_time_zone(std::string_view text) {
  take_while(text, is_ascii_letter);
  return text.empty() || ((text[0] == '+' || text[0] == '-') &&
                          text.find_first_not_of("0123456789:", 1) == std::string_view::npos);
}

// The seconds that `text`, which follows a date, adds to it.
std::optional<double> time_of_day(std::string_view text) {
  if (text.empty()) return 0;
  if (take_while(text, [](char c) { return c == ' ' || c == 'T' || c == ','; }).empty())
    return std::nullopt;
  const std::optional<double> seconds = take_clock(text);
  return seconds && *seconds <= seconds_per_day && is_time_zone(text) ? seconds : std::nullopt;
}

// A day and its seconds. The library's %S may use a number that it failed to read, so the `format`
// ends before it, and the seconds and any AM or PM are read here.
std::optional<std::pair<date::sys_days, double>> declared_time(std::string_view text,
                                                               const std::string& format) {
  std::istringstream& stream = stream_of(text);
  date::local_time<std::chrono::minutes> time;
  if (!date::from_stream(stream, format.c_str(), time)) return std::nullopt;
  text.remove_prefix(text.size() - std::max<std::streamsize>(stream.rdbuf()->in_avail(), 0));
  const auto day = date::floor<date::days>(time);
  double seconds =
      std::chrono::duration<double>(time - day).count() + take_amount(text).value_or(0);
  if (const std::string half = folded(trimmed(text).substr(0, 2)); half == "am" || half == "pm")
    seconds = std::fmod(seconds, seconds_per_day / 2) + (half == "pm" ? seconds_per_day / 2 : 0);
  return std::pair(date::sys_days(day.time_since_epoch()), seconds);
}

std::optional<double> unit_seconds(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 6> units{
      {{"ms msec millisecond milliseconds", 1e-3},
       {"s sec secs second seconds", 1},
       {"m min mins minute minutes", 60},
       {"h hr hrs hour hours", 3600},
       {"d day days", seconds_per_day},
       {"w wk wks week weeks", 7 * seconds_per_day}}};
  for (const auto& [names, seconds] : units) {
    if (std::ranges::count(words(names), unit) > 0) return seconds;
  }
  return std::nullopt;
}

// Formatters put no-break spaces in times, as between 2:05 and PM.
std::string with_plain_spaces(std::string_view cell) {
  std::string text(cell);
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    for (auto at = text.find(space); at != std::string::npos; at = text.find(space, at))
      text.replace(at, space.size(), 1, ' ');
  }
  return text;
}

// ISO 8601's P1DT2H as "1d 2h". Its M before the T is months, which have no one length.
std::string without_iso_marks(std::string text) {
  const std::size_t time = text.find('t');
  if (!text.starts_with('p') || text.find('m') < time) return text;
  if (time != std::string::npos) text[time] = ' ';
  return text.substr(1);
}

}  // namespace

std::optional<double> DateReader::operator()(std::string_view cell) {
  constexpr std::size_t max_length = 64;
  if (cell.size() > max_length || std::ranges::none_of(cell, is_digit)) return std::nullopt;
  const std::string text = with_plain_spaces(cell);
  const auto seconds_of = [this](date::sys_days day, std::string_view format) {
    return seconds_per_day * (is_past_ ? in_the_past(day, format) : day).time_since_epoch().count();
  };
  if (const auto time = declared_.empty() ? std::nullopt : declared_time(text, declared_))
    return seconds_of(time->first, declared_) + time->second;
  for (std::size_t tried = 0; tried < date_formats.size(); ++tried) {
    const std::size_t k = (last_format_ + tried) % date_formats.size();
    std::string_view rest = text;
    const auto day =
        take_date(rest, day_first_ ? date_formats[k].day_first : date_formats[k].month_first);
    const std::optional<double> seconds = day ? time_of_day(rest) : std::nullopt;
    if (!day || !seconds) continue;
    last_format_ = k;
    return seconds_of(*day, date_formats[k].month_first) + *seconds;
  }
  return std::nullopt;
}

std::string date_text(double seconds) {
  const date::sys_seconds time{std::chrono::seconds(std::llround(seconds))};
  return date::format(std::locale::classic(),
                      std::fmod(seconds, seconds_per_day) == 0 ? "%F" : "%F %R", time);
}

std::optional<double> cell_duration(std::string_view cell) {
  const bool negative = cell.starts_with('-');
  const std::string lower =
      without_iso_marks(folded(with_plain_spaces(cell.substr(negative ? 1 : 0))));
  std::string_view text = trimmed(lower);
  if (text.empty()) return std::nullopt;
  double total = 0;
  // .NET writes a day and two hours as 1.02:00:00, and its sign is that of the whole.
  if (const std::size_t point = text.find('.');
      point != std::string_view::npos && text.find(':') == point + 3) {
    const std::optional<Index> days = parse_index(text.substr(0, point));
    text.remove_prefix(point + 1);
    const std::optional<double> clock = take_clock(text);
    if (!days || !clock || !text.empty()) return std::nullopt;
    total = seconds_per_day * static_cast<double>(*days) + *clock;
  }
  while (!text.empty()) {
    // Python writes an hour ago as "-1 day, 23:00:00": the sign is the days' alone.
    const bool follows_days = total > 0;
    std::string_view rest = text;
    if (const std::optional<double> clock = take_clock(rest)) {
      if (!rest.empty()) return std::nullopt;
      total += negative && follows_days ? -*clock : *clock;
      break;
    }
    const std::optional<double> amount = take_amount(text);
    text = trimmed(text);
    const std::optional<double> unit = unit_seconds(take_while(text, is_ascii_letter));
    if (!amount || !unit) return std::nullopt;
    total += *amount * *unit;
    take_while(text, [](char c) { return c == ' ' || c == ',' || c == '+'; });
  }
  return negative ? -total : total;
}

}  // namespace ulmus
