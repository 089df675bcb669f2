#include "schema/columns/time_columns.hpp"

#include <cmath>
#include <ctime>
#include <string_view>
#include <vector>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/times.hpp"

namespace ulmus {
namespace {

// The cells that are not missing, and their rows.
struct FilledCells {
  std::vector<Index> rows{};
  std::vector<std::string_view> cells{};
};

FilledCells filled_cells(const Table& table, Index field, MatrixView<const double> values) {
  FilledCells filled;
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::isnan(values(row, 0)) || table.text->cell(row, field) == "NaT") continue;
    filled.rows.push_back(row);
    filled.cells.push_back(table.text->cell(row, field));
  }
  return filled;
}

// Each cell's seconds, or NaN where `read` gives nothing. Each thread has its own copy of `read`.
template <class Read>
std::vector<double> seconds_of(const std::vector<std::string_view>& cells, const Read& read) {
  std::vector<double> seconds(cells.size());
  parallel_chunks(std::ssize(cells), 4096, [&](Index first, Index count) {
    Read reader = read;
    for (Index i = first; i < first + count; ++i)
      seconds[i] = reader(cells[i]).value_or(not_a_number);
  });
  return seconds;
}

// Also reads a spreadsheet's count of days, which it saves for a date that has lost its format.
auto dates_or_serials(DateReader reader, char decimal) {
  return [read = std::move(reader), decimal](std::string_view cell) mutable {
    constexpr double days_to_1970 = 25'569;
    const double days = cell_number(cell, decimal).value_or(0);
    if (days < 10'000 || days >= 100'000) return read(cell);
    return std::optional(std::round((days - days_to_1970) * seconds_per_day));
  };
}

std::vector<double> dates_of(const Table& table, const ColumnChoice& choice,
                             const std::vector<std::string_view>& cells, bool day_first,
                             bool is_past) {
  const DateReader reader(day_first, is_past, table.fields[choice.field].date_format);
  return seconds_of(cells, dates_or_serials(reader, table.dialect.decimal));
}

Index count_unread(const std::vector<double>& seconds) {
  return std::ranges::count_if(seconds, [](double value) { return std::isnan(value); });
}

// Whether the cell starts with two small numbers, either of which may be the day.
bool may_swap(std::string_view cell) {
  const std::size_t mark = cell.find_first_not_of("0123456789");
  return (mark == 1 || mark == 2) && cell.find_first_of("/-.") == mark;
}

// The order that reads more cells wins. In a tie, the model's order stands; without a model, the
// month is first only between slashes in a file with decimal points, as in the United States.
std::vector<double> in_likelier_order(const Table& table, const ColumnChoice& choice,
                                      const std::vector<std::string_view>& cells, Column& column,
                                      Summary& summary) {
  const auto example = std::ranges::find_if(cells, may_swap);
  column.day_first =
      choice.earlier != nullptr
          ? choice.earlier->day_first
          : example != cells.end() &&
                (example->find('/') == std::string_view::npos || table.dialect.decimal == ',');
  std::vector<double> usual = dates_of(table, choice, cells, column.day_first, column.is_past);
  if (example == cells.end() || (choice.earlier != nullptr && count_unread(usual) == 0))
    return usual;
  std::vector<double> swapped = dates_of(table, choice, cells, !column.day_first, column.is_past);
  if (count_unread(swapped) < count_unread(usual)) {
    column.day_first = !column.day_first;
    return swapped;
  }
  const auto same = [](double a, double b) { return a == b || std::isnan(a); };
  if (count_unread(swapped) == count_unread(usual) && !std::ranges::equal(usual, swapped, same)) {
    warn(summary, {.column = choice.field + 1, .column_name = column.name},
         phrase("the day and the month cannot be told apart; {} is read with the {} first",
                shown(*example), column.day_first ? "day" : "month"),
         {phrase("to leave no doubt, write dates as 2024-01-31")});
  }
  return usual;
}

// Years of two digits are first read as 1969 to 2068. Dates that then reach over ten years ahead
// are due dates if they start in this century and before today, and else belong to the past.
std::vector<double> date_seconds(const Table& table, const ColumnChoice& choice,
                                 const std::vector<std::string_view>& cells, Column& column,
                                 Summary& summary) {
  constexpr double year = 365.25 * seconds_per_day;
  column.is_past = choice.earlier != nullptr && choice.earlier->is_past;
  std::vector<double> seconds = in_likelier_order(table, choice, cells, column, summary);
  double first = infinity;
  double last = -infinity;
  for (const double time : seconds) {
    first = std::fmin(first, time);
    last = std::fmax(last, time);
  }
  const auto now = static_cast<double>(std::time(nullptr));
  column.is_past = column.is_past || (choice.earlier == nullptr && last > now + 10 * year &&
                                      (first < 30 * year || first > now));
  if (choice.earlier != nullptr || !column.is_past) return seconds;
  return dates_of(table, choice, cells, column.day_first, true);
}

// 50:47 is minutes and seconds if that brings such cells closer to those like 1:00:26.
std::vector<double> duration_seconds(const ColumnChoice& choice,
                                     const std::vector<std::string_view>& cells, Column& column) {
  std::vector<double> seconds = seconds_of(cells, [](std::string_view cell) {
    return cell == "0" ? std::optional(0.0) : cell_duration(cell);
  });
  const auto clocks_with = [&](Index n_colons) {
    return indices_where(std::ssize(cells), [&](Index i) {
      return seconds[i] > 0 && std::ranges::count(cells[i], ':') == n_colons &&
             std::ranges::none_of(cells[i], is_ascii_letter);
    });
  };
  const auto mean_of = [&](const std::vector<Index>& rows) {
    return sum(take(seconds, rows)) * ratio(1, std::ssize(rows));
  };
  const std::vector<Index> short_clocks = clocks_with(1);
  const std::vector<Index> long_clocks = clocks_with(2);
  column.minutes_first =
      choice.earlier != nullptr
          ? choice.earlier->minutes_first
          : !long_clocks.empty() && mean_of(short_clocks) > std::sqrt(60) * mean_of(long_clocks);
  for (const Index i : short_clocks) seconds[i] /= column.minutes_first ? 60 : 1;
  return seconds;
}

}  // namespace

std::optional<ColumnKind> time_kind(const Table& table, Index field,
                                    MatrixView<const double> values) {
  if (!table.fields[field].date_format.empty()) return ColumnKind::date;
  constexpr Index sample_size = 100;
  const FilledCells filled = filled_cells(table, field, values);
  const Index n = std::ssize(filled.rows);
  Index n_sampled = 0;
  Index n_dates = 0;
  Index n_durations = 0;
  DateReader month_first(false);
  DateReader day_first(true);
  for (Index i = 0; i < n; i += n / sample_size + 1) {
    ++n_sampled;
    if (std::isfinite(values(filled.rows[i], 0))) continue;  // 20240131 is a number.
    const std::string_view cell = filled.cells[i];
    n_dates += month_first(cell) || day_first(cell) ? 1 : 0;
    n_durations += cell_duration(cell) ? 1 : 0;
  }
  if (n_dates > 0 && 10 * n_dates >= 9 * n_sampled) return ColumnKind::date;
  if (n_durations > 0 && 10 * n_durations >= 9 * n_sampled) return ColumnKind::duration;
  return std::nullopt;
}

void read_times(const Table& table, const ColumnChoice& choice, Column& column,
                MatrixView<double> values, Summary& summary) {
  const auto [rows, cells] = filled_cells(table, choice.field, values);
  const bool is_date = column.kind == ColumnKind::date;
  const std::vector<double> seconds = is_date ? date_seconds(table, choice, cells, column, summary)
                                              : duration_seconds(choice, cells, column);
  for (Index row = 0; row < values.rows(); ++row) values(row, 0) = not_a_number;
  for (std::size_t i = 0; i < rows.size(); ++i) values(rows[i], 0) = seconds[i];

  const Index n_unread = count_unread(seconds);
  if (n_unread == 0) return;
  const Index first =
      std::ranges::find_if(seconds, [](double value) { return std::isnan(value); }) -
      seconds.begin();
  if (n_unread == std::ssize(cells) && choice.earlier == nullptr)
    fail_at(table.place(rows[0], choice.field),
            "{} is not a date, nor is any other cell of the column", shown(cells[0]));
  warn(summary, table.place(rows[first], choice.field),
       phrase("{} is not a {}; the column has {}, taken for missing", shown(cells[first]),
              is_date ? "date" : "duration", counted(n_unread, "such cell")));
}

}  // namespace ulmus
