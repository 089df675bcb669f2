#include "io/headers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <unordered_set>

#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/table.hpp"
#include "io/units.hpp"

namespace ulmus {
namespace {

constexpr Index header_sample = 1000;

std::optional<double> any_number(std::string_view cell) {
  const std::optional<double> value = feature_number(cell, '.');
  return value ? value : cell_number(cell, ',');
}

bool is_year(double value) { return value == std::floor(value) && value >= 1900 && value <= 2100; }

// A column's top cell, against a sample of those below it.
struct ColumnTop {
  bool is_word = false;
  std::optional<double> number{};
  bool recurs = false;  // It is a word that a cell below has too.
  bool over_numbers = false;
  bool over_categories = false;
  // It is a whole number unlike those below: a year over others, over fractions, or out of range.
  bool stands_out = false;
};

ColumnTop column_top(const TopRows& rows, Index j) {
  const std::string_view top = rows.cell(0, j);
  ColumnTop column{is_word(top), any_number(top)};
  Index n_words = 0;
  std::unordered_set<std::string_view> words;
  std::vector<double> numbers;
  for (Index row = 1; row < std::min(rows.rows, 1 + header_sample); ++row) {
    const std::string_view cell = rows.cell(row, j);
    if (is_missing(cell)) continue;
    if (const std::optional<double> value = any_number(cell)) {
      numbers.push_back(*value);
    } else {
      ++n_words;
      words.insert(cell);
    }
  }
  const auto mostly = [&](auto test) {
    return 2 * std::ranges::count_if(numbers, test) > std::ssize(numbers);
  };
  column.recurs = words.contains(top);
  column.over_numbers = std::ssize(numbers) > n_words;
  column.over_categories = !column.over_numbers && n_words >= 3 * std::ssize(words) && n_words > 0;
  if (const double value = column.number.value_or(0.5); value == std::floor(value)) {
    column.stands_out = !column.over_numbers || (is_year(value) && !mostly(is_year)) ||
                        mostly([](double below) { return below != std::floor(below); }) ||
                        value < std::ranges::min(numbers) || value > std::ranges::max(numbers);
  }
  return column;
}

std::vector<double> row_numbers(const TopRows& rows, Index row) {
  std::vector<double> numbers;
  for (Index j = 0; j < rows.cols && row < rows.rows; ++j) {
    if (const auto value = any_number(rows.cell(row, j))) numbers.push_back(*value);
  }
  return numbers;
}

// Three numbers or more at even steps, or two years.
bool are_evenly_spaced(const std::vector<double>& numbers) {
  if (numbers.size() < (std::ranges::all_of(numbers, is_year) ? 2U : 3U)) return false;
  const double step = numbers[1] - numbers[0];
  const auto uneven = [step](double a, double b) { return b - a != step; };
  return step != 0 && std::ranges::adjacent_find(numbers, uneven) == numbers.end();
}

// Numbers that name columns: 0, 1, 2; a long run in order, such as wavelengths; or a short even one
// that most of its columns, and the next row, are unlike.
bool is_series(const TopRows& rows, Index n_standing_out) {
  const std::vector<double> numbers = row_numbers(rows, 0);
  const auto broken = [&](auto order) {
    return std::ranges::adjacent_find(numbers, order) != numbers.end();
  };
  if (numbers.size() >= 12 && (!broken(std::greater_equal()) || !broken(std::less_equal())))
    return true;
  if (!are_evenly_spaced(numbers)) return false;
  if (numbers[0] == 0 && numbers[1] == 1) return true;
  return 2 * n_standing_out > std::ssize(numbers) && rows.rows > 2 &&
         !are_evenly_spaced(row_numbers(rows, 1));
}

}  // namespace

bool is_word(std::string_view cell) { return !is_missing(cell) && !any_number(cell); }

bool names_columns(const TopRows& top, const std::vector<std::string>& known_names) {
  Index n_numeric = 0;  // Columns of numbers.
  Index n_named = 0;    // Those of them with a word on top.
  Index n_standing_out = 0;
  bool has_index = false;  // A first column of numbers without a name.
  bool has_number = false;
  bool recurs = false;
  for (Index j = 0; j < top.cols; ++j) {
    const std::string_view cell = top.cell(0, j);
    if (is_ulmus_column(cell) || (is_word(cell) && std::ranges::count(known_names, cell) > 0))
      return true;
    const ColumnTop column = column_top(top, j);
    n_numeric += column.over_numbers ? 1 : 0;
    n_named += column.over_numbers && column.is_word ? 1 : 0;
    if (j == 0) has_index = cell.empty() && column.over_numbers;
    n_standing_out += column.stands_out ? 1 : 0;
    // A quantity over another of its unit is as good as a number.
    const auto first = cell_quantity(cell, '.');
    const auto next = top.rows > 1 ? cell_quantity(top.cell(1, j), '.') : std::nullopt;
    has_number = has_number || column.number || (first && next && first->unit == next->unit);
    recurs = recurs || column.recurs;
  }
  if (n_numeric == (has_index && top.cols > 1 ? 1 : 0)) return !has_number && !recurs;
  return 2 * n_named > n_numeric - (has_index ? 1 : 0) ||
         (!recurs && is_series(top, n_standing_out));
}

bool describes_columns(const TopRows& top) {
  if (top.rows < 3 || !row_numbers(top, 0).empty()) return false;
  Index n_over_numbers = 0;
  Index n_over_categories = 0;
  for (Index j = 0; j < top.cols; ++j) {
    if (!is_word(top.cell(0, j))) continue;
    const ColumnTop column = column_top(top, j);
    if (column.recurs) return false;
    const auto quantity = cell_quantity(top.cell(0, j), '.');
    n_over_numbers += column.over_numbers && (!quantity || quantity->value == 1) ? 1 : 0;
    n_over_categories += column.over_categories ? 1 : 0;
  }
  return n_over_numbers > 0 || n_over_categories > 1;
}

bool spans_columns(const TopRows& top) {
  if (top.rows < 2) return false;
  bool has_gap = false;
  std::set<std::string_view> names;
  for (Index j = 0; j < top.cols; ++j) {
    has_gap = has_gap || (j > 0 && top.cell(0, j).empty());
    if (is_word(top.cell(1, j))) names.insert(top.cell(1, j));
  }
  const TopRows below{top.rows - 1, top.cols,
                      [&](Index row, Index column) { return top.cell(row + 1, column); }};
  return has_gap && std::ssize(names) == top.cols && row_numbers(top, 0).empty() &&
         describes_columns(below) && names_columns(below, {});
}

bool has_stray_words(const TopRows& top) {
  Index n_stray = 0;
  for (Index j = 0; j < top.cols; ++j) {
    if (!is_word(top.cell(0, j))) continue;
    const ColumnTop column = column_top(top, j);
    if (column.recurs) return false;
    n_stray += column.over_categories ? 1 : 0;
  }
  return n_stray > 0;
}

std::string unnamed_column(Index position) { return fmt::format("Unnamed: {}", position); }

std::string numbered_column(Index position) { return fmt::format("column_{}", position + 1); }

std::vector<std::string> distinct_names(const std::vector<std::string>& header) {
  std::vector<std::string> names;
  std::set<std::string> used;
  for (const std::string& cell : header) {
    const std::string stem =
        cell.empty() ? unnamed_column(std::ssize(names)) : std::string(trimmed(cell));
    std::string name = stem;
    for (Index copy = 1; used.contains(name); ++copy) {
      name = fmt::format("{}.{}", stem, copy > 9 ? std::ssize(names) + copy : copy);
    }
    names.push_back(*used.insert(name).first);
  }
  return names;
}

}  // namespace ulmus
