#include "schema/labels/asked.hpp"

#include <fmt/ranges.h>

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

constexpr std::array screening_fields{std::pair("ulmus_search", &SearchTurn::search),
                                      std::pair("ulmus_turn", &SearchTurn::turn)};

std::vector<std::string> cells_of(const Table& table, Index column) {
  const ReadOptions options;
  return column_targets(table, column, {options, no_layout}).cells;
}

// A program that saved the sheet may have made 17 into 17.0.
std::vector<Index> listed_numbers(const std::string& cell) {
  std::vector<Index> numbers;
  for (const std::string_view word : words(cell)) {
    if (const auto number = parse_index(canonical(word, '.'))) numbers.push_back(*number);
  }
  return numbers;
}

void read_screenings(const Table& table, std::vector<Provenance>& rows) {
  const std::optional<Index> of_searches = find_named(table.names(), "ulmus_search");
  const std::optional<Index> of_turns = find_named(table.names(), "ulmus_turn");
  if (!of_searches || !of_turns) return;
  const auto searches = transformed(cells_of(table, *of_searches), listed_numbers);
  const auto turns = transformed(cells_of(table, *of_turns), listed_numbers);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (turns[i].size() != searches[i].size())
      fail_at(table.place(i), "ulmus_search and ulmus_turn do not match; empty both");
    for (std::size_t k = 0; k < turns[i].size(); ++k)
      rows[i].screenings.push_back({searches[i][k], turns[i][k]});
  }
}

}  // namespace

std::vector<Provenance> read_asked(const Table& table) {
  const std::optional<Index> of_ways = find_named(table.names(), "ulmus_asked");
  const std::optional<Index> of_weights = find_named(table.names(), "ulmus_weight");
  if (!of_ways) return {};
  std::vector<Provenance> rows = transformed(cells_of(table, *of_ways), [](const std::string& way) {
    return Provenance{named<Asked>(spelling_key(way)).value_or(Asked::picked)};
  });
  read_screenings(table, rows);
  if (const std::optional<Index> column = find_named(table.names(), "ulmus_not")) {
    for (Index i = 0; i < std::ssize(rows); ++i) {
      for (std::string_view cell = unguarded(table.text->cell(i, *column)); !cell.empty();)
        rows[i].ruled_out.emplace_back(take_line(cell));
    }
  }
  if (!of_weights) return rows;
  const std::vector<std::string> weights = cells_of(table, *of_weights);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const double weight = rows[i].weight =
        weights[i].empty() ? 1 : parse_double(weights[i]).value_or(0);
    if (!(weight > 0 && std::isfinite(weight)))
      fail_at(table.place(i, *of_weights), "{} is not a positive number", shown(weights[i]));
  }
  return rows;
}

std::vector<OutputColumn> screening_columns(std::span<const Provenance> rows) {
  std::vector<OutputColumn> columns{{"ulmus_not", transformed(rows, [](const Provenance& row) {
                                       return fmt::to_string(fmt::join(row.ruled_out, "\n"));
                                     })}};
  for (const auto& field : screening_fields) {
    const auto listed = [&](const Provenance& row) {
      return fmt::to_string(fmt::join(transformed(row.screenings, field.second), " and "));
    };
    columns.push_back({field.first, transformed(rows, listed)});
  }
  return columns;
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
  for (OutputColumn& column : screening_columns(rows)) {
    if (!std::ranges::all_of(column.texts, &std::string::empty))
      columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace ulmus
