#include "core/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>

#include "core/random.hpp"

namespace ulmus {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

unsigned byte_at(std::string_view text, std::size_t position) {
  return position < text.size() ? static_cast<unsigned char>(text[position]) : 0U;
}

// ASCII for its full-width forms, and a space for a no-break one.
utf8proc_int32_t narrowed(utf8proc_int32_t code, void* /*data*/) {
  if (code == 0xA0 || code == 0x3000) return ' ';
  return code >= 0xFF01 && code <= 0xFF5E ? code - 0xFEE0 : code;
}

// Text that is not UTF-8, as a path may be, stays as it is.
std::string normalized(std::string text, int options, utf8proc_custom_func each = nullptr) {
  const auto is_plain = [](char c) { return static_cast<unsigned char>(c) < 0x80 && c != '\r'; };
  if (std::ranges::all_of(text, is_plain)) return text;
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
      static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_STABLE |
                                     UTF8PROC_NLF2LF),
      each, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? text : std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c < 0x7F; };
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  while (!text.empty()) {
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::string composed(std::string_view text) { return normalized(std::string(text), 0); }

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view first_bytes(std::string_view text, std::size_t count) {
  while (count > 0 && count < text.size() && continues_character(text[count])) --count;
  return text.substr(0, count);
}

std::string folded(std::string_view text) {
  return normalized(lower_ascii(text), UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, narrowed);
}

std::string spelling_key(std::string_view text) {
  std::string key = folded(text);
  key.erase(
      std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      key.end());
  const char before_last = key.size() > 1 ? key[key.size() - 2] : '.';
  if (key.ends_with('.') && before_last != '.' && (before_last < '0' || before_last > '9'))
    key.pop_back();
  return std::string(trimmed(key));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> result;
  const auto* next = std::find_if_not(text.begin(), text.end(), is_blank);
  while (next != text.end()) {
    const auto* end = std::find_if(next, text.end(), is_blank);
    result.emplace_back(next, end);
    next = std::find_if_not(end, text.end(), is_blank);
  }
  return result;
}

std::string_view bare_word(std::string_view word) {
  constexpr std::string_view marks = ".,;:!?\"'()[]{}<>*-";
  word.remove_prefix(std::min(word.find_first_not_of(marks), word.size()));
  return word.substr(0, word.find_last_not_of(marks) + 1);
}

std::string_view take_line(std::string_view& text) {
  // In short stretches, or a file whose lines end in \r alone would be searched to its end for
  // each.
  constexpr std::size_t stretch = 256;
  std::size_t length = 0;
  for (std::size_t plain = stretch; plain == stretch; length += plain) {
    const std::string_view part = text.substr(length, stretch);
    plain = std::min({part.find('\n'), part.find('\r'), part.size()});
  }
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::optional<double> parse_double(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  if (status == std::errc::result_out_of_range) {
    const bool tiny = text.find("e-") != text.npos || text.find("E-") != text.npos;
    return std::copysign(tiny ? 0.0 : std::numeric_limits<double>::infinity(),
                         text[0] == '-' ? -1.0 : 1.0);
  }
  return value;
}

std::optional<Index> parse_index(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  Index value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::string number_text(double value) { return fmt::format("{}", value == 0 ? 0.0 : value); }

std::string rounded_text(double value, int digits) {
  const double rounded = parse_double(fmt::format("{:.{}g}", value, digits)).value_or(value);
  return fmt::format("{:.12g}", rounded);
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned byte = byte_at(text, i);
    if (byte < 0x20 || byte == 0x7F) {
      result += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && (byte_at(text, i + 1) & 0xE0U) == 0x80) {  // The C1 controls.
      result += fmt::format("\\x{:02x}", byte_at(text, ++i));
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string shown(std::string_view text) {
  const std::string_view kept = first_bytes(text, 48);
  return fmt::format("'{}{}'", printable(kept), kept.size() < text.size() ? "..." : "");
}

std::string shown_list(std::span<const std::string> names) {
  constexpr std::size_t max_shown = 6;
  std::string result;
  for (const std::string& name : names.first(std::min(max_shown, names.size()))) {
    result += (result.empty() ? "" : ", ") + shown(name);
  }
  if (names.size() > max_shown) result += fmt::format(" and {} more", names.size() - max_shown);
  return result;
}

std::string shown_rows(std::span<const Index> rows) {
  constexpr std::size_t max_shown = 10;
  std::string text = rows.size() == 1 ? "row" : "rows";
  for (std::size_t k = 0; k < std::min(rows.size(), max_shown); ++k)
    text += fmt::format("{} {}", k == 0 ? "" : ",", rows[k] + 1);
  return rows.size() > max_shown ? fmt::format("{} and {} more", text, rows.size() - max_shown)
                                 : text;
}

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return mix_bits(hash);
}

std::string counted(Index count, std::string_view noun) {
  const std::string_view ending = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : ending);
}

}  // namespace ulmus
