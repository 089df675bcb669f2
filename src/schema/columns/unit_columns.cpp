#include "schema/columns/unit_columns.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/short_decimal.hpp"
#include "io/units.hpp"

namespace ulmus {
namespace {

struct UnitCounts {
  Index n_filled = 0;
  Index n_plain = 0;
  std::map<std::string, Index> by_unit{};
  std::set<double> some_values{};
  bool has_fractions = false;  // Some plain number is between 0 and 1.
  bool needs_unit = false;     // Some cell is a number only with its unit.
};

constexpr std::size_t min_varied_values = 10;

// Counts in an evenly spread sample of the rows.
UnitCounts count_units(const Table& table, const ColumnChoice& choice) {
  constexpr Index sample_size = 10'000;
  const char decimal = table.dialect.decimal;
  UnitCounts counts;
  for (Index row = 0; row < table.rows(); row += table.rows() / sample_size + 1) {
    const std::string_view cell = table.text->cell(row, choice.field);
    if (is_missing(cell) || is_marked_missing(table, choice, row)) continue;
    ++counts.n_filled;
    const auto quantity =
        std::isnan(short_decimal(cell, decimal)) ? cell_quantity(cell, decimal) : std::nullopt;
    const std::optional<double> number = cell_number(cell, decimal);
    if (!quantity || quantity->unit.empty()) {
      counts.n_plain += number ? 1 : 0;
      counts.has_fractions = counts.has_fractions || (number > 0 && number < 1);
      continue;
    }
    ++counts.by_unit[quantity->unit];
    counts.needs_unit = counts.needs_unit || !number;
    if (counts.some_values.size() < min_varied_values) counts.some_values.insert(quantity->value);
  }
  return counts;
}

void warn_of_fractions(const Place& place, Summary& summary) {
  warn(summary, place, phrase("it mixes per cents with fractions, which are not converted"),
       {phrase("write 0.25 as 25%")});
}

}  // namespace

bool starts_with_signs(const Table& table, Index field) {
  constexpr Index max_checked_rows = 30;
  for (Index row = 0; row < std::min(table.rows(), max_checked_rows); ++row) {
    if (table.text->cell(row, field).find_first_of("$%\xC2\xE2") != std::string_view::npos)
      return true;
  }
  return false;
}

std::string shared_unit(const Table& table, const ColumnChoice& choice, bool may_be_durations,
                        Summary& summary) {
  const UnitCounts counts = count_units(table, choice);
  if (counts.by_unit.empty()) return "";
  const auto& [unit, count] =
      *std::ranges::max_element(counts.by_unit, {}, [](const auto& entry) { return entry.second; });
  const Place place{.column = choice.field + 1, .column_name = table.fields[choice.field].name};
  Index n_converted = 0;
  for (const auto& [other, n_cells] : counts.by_unit)
    n_converted += other != unit && unit_ratio(other, unit) ? n_cells : 0;
  // Beside several units, a plain number could be of any.
  const Index n_read = count + (counts.n_plain > 0 ? counts.n_plain : n_converted);
  const bool is_varied = counts.some_values.size() == min_varied_values;
  // A few letters among plain numbers are typing errors, unless they scale them.
  const bool is_usual = count >= counts.n_plain || (unit == abbreviated_count && is_varied);
  if (may_be_durations) {
    return n_read == counts.n_filled && (unit == "m" || unit == abbreviated_count) ? unit : "";
  }
  if (unit == "%" && counts.has_fractions) warn_of_fractions(place, summary);
  const bool may_skip_others = counts.needs_unit && is_varied && 10 * n_read >= 9 * counts.n_filled;
  if (is_usual && (n_read == counts.n_filled || may_skip_others)) return unit;
  std::vector<std::string> units;
  Index n_numbers = counts.n_plain;
  for (const auto& [name, n_cells] : counts.by_unit) {
    units.push_back(name);
    n_numbers += n_cells;
  }
  // Many units, or single letters, are parts of codes such as 24A.
  const auto is_letter = [](const std::string& name) {
    return name == abbreviated_count || (name.size() == 1 && name[0] >= 'A');
  };
  const bool are_codes = units.size() > 4 || std::ranges::all_of(units, is_letter);
  if (units.size() > 1 && !are_codes && (is_varied || !counts.needs_unit) &&
      10 * n_numbers >= 9 * counts.n_filled) {
    warn(summary, place,
         phrase("it mixes the units {}, which are not converted", shown_list(units)),
         {phrase("write all its numbers in one")});
  }
  return "";
}

void check_unit(const Table& table, const ColumnChoice& choice, Summary& summary) {
  if (choice.unit == "%" && count_units(table, choice).has_fractions)
    warn_of_fractions({.column = choice.field + 1, .column_name = table.fields[choice.field].name},
                      summary);
}

void read_in_unit(const Table& table, Index field, const std::string& unit,
                  MatrixView<double> values, Summary& summary) {
  parallel_each(values.rows(), 4096, [&](Index row) {
    if (std::isnan(values(row, 0))) return;
    const std::string_view cell = table.text->cell(row, field);
    // A sign such as $ has been read already.
    if (std::isfinite(values(row, 0)) && cell.find(unit) != std::string_view::npos) return;
    values(row, 0) = number_in(unit, cell, table.dialect.decimal).value_or(infinity);
  });
  std::vector<Index> unread;
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isinf(values(row, 0))) continue;
    values(row, 0) = not_a_number;
    unread.push_back(row);
  }
  if (unread.empty()) return;
  warn(summary, table.place(unread[0], field),
       phrase("{} is not a number of {}; the column has {}, taken for missing",
              shown(table.text->cell(unread[0], field)), shown(unit),
              counted(std::ssize(unread), "such cell")));
}

}  // namespace ulmus
