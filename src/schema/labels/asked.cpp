#include "schema/labels/asked.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/target_cells.hpp"

namespace ulmus {
namespace {

constexpr std::array turn_fields{std::pair("ulmus_search", &Provenance::search),
                                 std::pair("ulmus_turn", &Provenance::turn)};

// A program that saved the sheet may have made 17 into 17.0.
Index whole_or_zero(const std::string& cell) {
  const double number = parse_double(cell).value_or(0);
  return number >= 1 && number < 1e15 ? std::lround(number) : 0;
}

}  // namespace

std::vector<Provenance> read_asked(const Table& table) {
  const std::optional<Index> of_ways = find_named(table.names(), "ulmus_asked");
  const std::optional<Index> of_weights = find_named(table.names(), "ulmus_weight");
  if (!of_ways) return {};
  const ReadOptions options;
  const auto cells_of = [&](Index j) {
    return column_targets(table, j, {options, no_layout}).cells;
  };
  std::vector<Provenance> rows = transformed(cells_of(*of_ways), [](const std::string& way) {
    return Provenance{named<Asked>(spelling_key(way)).value_or(Asked::picked)};
  });
  for (const auto& [name, field] : turn_fields) {
    const std::optional<Index> column = find_named(table.names(), name);
    if (!column) continue;
    for (Index i = 0; const std::string& cell : cells_of(*column))
      rows[i++].*field = whole_or_zero(cell);
  }
  if (const std::optional<Index> column = find_named(table.names(), "ulmus_not")) {
    for (Index i = 0; i < std::ssize(rows); ++i) {
      for (std::string_view cell = unguarded(table.text->cell(i, *column)); !cell.empty();)
        rows[i].ruled_out.emplace_back(take_line(cell));
    }
  }
  if (!of_weights) return rows;
  const std::vector<std::string> weights = cells_of(*of_weights);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const double weight = rows[i].weight =
        weights[i].empty() ? 1 : parse_double(weights[i]).value_or(0);
    if (!(weight > 0 && std::isfinite(weight)))
      fail_at(table.place(i, *of_weights), "{} is not a positive number", shown(weights[i]));
  }
  return rows;
}

OutputColumn ruled_out_column(std::span<const std::vector<std::string>> rows) {
  return {"ulmus_not", transformed(rows, [](const std::vector<std::string>& classes) {
            return fmt::to_string(fmt::join(classes, "\n"));
          })};
}

std::vector<OutputColumn> asked_columns(std::span<const Provenance> rows) {
  OutputColumn ways{"ulmus_asked"};
  OutputColumn weights{"ulmus_weight"};
  for (const Provenance& row : rows) {
    ways.texts.emplace_back(name_of(row.asked));
    weights.numbers.push_back(row.weight);
  }
  std::vector<OutputColumn> columns{std::move(ways)};
  if (std::ranges::count(weights.numbers, 1) < std::ssize(rows))
    columns.push_back(std::move(weights));
  if (std::ranges::any_of(rows, [](const Provenance& row) { return !row.ruled_out.empty(); }))
    columns.push_back(ruled_out_column(transformed(rows, &Provenance::ruled_out)));
  if (std::ranges::count(rows, 0, &Provenance::turn) == std::ssize(rows)) return columns;
  for (const auto& [name, field] : turn_fields) {
    OutputColumn& column = columns.emplace_back(OutputColumn{name});
    for (const Provenance& row : rows)
      column.numbers.push_back(row.turn > 0 ? static_cast<double>(row.*field) : not_a_number);
  }
  return columns;
}

}  // namespace ulmus
