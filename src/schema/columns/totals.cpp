#include "schema/columns/totals.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "io/cells.hpp"
#include "io/units.hpp"

namespace ulmus {
namespace {

// NaN for a gap, and infinity for a word.
double summand(const Table& table, Index row, Index j) {
  if (table.fields[j].type == CellType::number)
    return std::get<Matrix<double>>(table.numbers)(row, j);
  const std::string_view cell = table.text->cell(row, j);
  const double value = feature_value(cell, table.dialect.decimal);
  return std::isinf(value)
             ? cell_quantity(cell, table.dialect.decimal).value_or(Quantity{value}).value
             : value;
}

// The sum must stand out from its terms, and may have been rounded for display.
bool sums_those_above(const Table& table, Index line, Index j) {
  const double total = summand(table, line, j);
  double sum = 0;
  for (Index row = line - 1; row >= 0; --row) {
    const double value = summand(table, row, j);
    if (std::isnan(value)) continue;
    if (2 * std::abs(value) >= std::abs(total)) return false;
    sum += value;
  }
  return std::abs(sum - total) < 1e-3 * std::abs(total);
}

bool is_of_totals(const Table& table, Index line) {
  Index n_filled = 0;
  Index n_sums = 0;
  for (Index j = 0; j < table.cols(); ++j) {
    if (is_ulmus_column(table.fields[j].name) || !std::isfinite(summand(table, line, j))) continue;
    ++n_filled;
    n_sums += sums_those_above(table, line, j) ? 1 : 0;
  }
  return n_sums > 0 && 2 * n_sums >= n_filled;
}

// Whether a row from `line` on has a word that one above it has too.
bool repeats_a_word(const Table& table, Index line) {
  for (Index below = line; below < table.rows(); ++below) {
    for (Index j = 0; j < table.cols(); ++j) {
      const auto repeats = [&](Index row) {
        return table.text->cell(row, j) == table.text->cell(below, j);
      };
      if (std::isinf(summand(table, below, j)) && std::ranges::any_of(all_indices(line), repeats))
        return true;
    }
  }
  return false;
}

}  // namespace

void leave_out_totals(Table& table, Summary& summary) {
  constexpr Index max_total_rows = 3;
  Index line = std::max<Index>(table.rows() - max_total_rows, 1);
  while (line < table.rows() && !is_of_totals(table, line)) ++line;
  if (line >= table.rows()) return;
  const std::string place = place_text(table.place(line));
  if (table.origin == Origin::frame || repeats_a_word(table, line)) {
    return warn(summary, {}, phrase("{} holds the sums of the rows above it", place),
                {phrase("if it is a row of totals, remove it")});
  }
  table.n_total_rows = table.rows() - line;
  table.row_shape = {line};
  warn(summary, {},
       phrase("{} holds the sums of the rows above it, and is left out{}", place,
              table.n_total_rows > 1 ? " with those below it" : ""));
  if (auto* numbers = std::get_if<Matrix<double>>(&table.numbers))
    numbers->reshape(line, table.cols());
}

}  // namespace ulmus
