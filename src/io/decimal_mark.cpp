#include "io/decimal_mark.hpp"

#include <algorithm>
#include <cmath>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/units.hpp"

namespace ulmus {
namespace {

std::optional<double> number_with(char decimal, std::string_view cell) {
  if (const std::optional<double> value = cell_number(cell, decimal)) return value;
  const std::optional<Quantity> quantity = cell_quantity(cell, decimal);
  return quantity ? std::optional(quantity->value) : std::nullopt;
}

// Whole numbers beside ones with a point and three digits are how thousands look.
bool has_whole_number(const Table& table, Index column) {
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string_view cell = table.text->cell(row, column);
    if (cell != "0" && cell.find('.') == std::string_view::npos && number_with('.', cell))
      return true;
  }
  return false;
}

// The cells with a point or a comma, so far.
struct MarkTally {
  Index votes = 0;  // For a point, less those for a comma.
  // The first cell that can be read both ways: with a comma, and in each column with a point.
  std::optional<std::pair<Index, Index>> with_comma{};
  std::vector<Index> with_point{};
};

void tally_cell(const Table& table, Index row, Index column, MarkTally& tally) {
  if (table.fields[column].type == CellType::number) {
    const double value = std::get<Matrix<double>>(table.numbers)(row, column);
    tally.votes += value > std::floor(value) ? 1 : 0;
  }
  if (table.fields[column].type != CellType::text) return;
  const std::string_view cell = table.text->cell(row, column);
  if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) return;
  const std::optional<double> as_point = number_with('.', cell);
  const std::optional<double> as_comma = number_with(',', cell);
  tally.votes += (as_point ? 1 : 0) - (as_comma ? 1 : 0);
  // The mark may be the unit's, as in "5 lb.".
  if (!as_point || !as_comma || *as_point == *as_comma) return;
  if (cell.find(',') != std::string_view::npos) {
    tally.with_comma = tally.with_comma.value_or(std::pair(row, column));
  } else if (tally.with_point[column] < 0) {
    tally.with_point[column] = row;
  }
}

}  // namespace

DecimalEvidence decimal_evidence(const Table& table) {
  constexpr Index min_decisive_votes = 1000;
  if (!table.text->may_have_decimals()) return {};
  MarkTally tally{.with_point = std::vector<Index>(table.cols(), -1)};
  for (Index row = 0; row < table.rows() && std::abs(tally.votes) < min_decisive_votes; ++row) {
    for (Index column = 0; column < table.cols(); ++column) tally_cell(table, row, column, tally);
  }
  const auto& [votes, with_comma, with_point] = tally;
  if (votes != 0) return {.mark = votes < 0 ? ',' : '.'};
  if (with_comma) return {.doubt = with_comma, .must_ask = true};
  DecimalEvidence evidence;
  // Where commas part the cells, points are not used for thousands.
  for (Index column = 0; column < table.cols() && table.dialect.separator != ','; ++column) {
    if (with_point[column] < 0) continue;
    const std::pair cell(with_point[column], column);
    if (has_whole_number(table, column)) return {.doubt = cell, .must_ask = true};
    if (table.dialect.separator == ';' && !evidence.doubt) evidence.doubt = cell;
  }
  return evidence;
}

void settle_decimal(Table& table, std::optional<char> given, bool can_ask) {
  const DecimalEvidence evidence = given ? DecimalEvidence{given} : decimal_evidence(table);
  table.dialect.decimal = evidence.mark.value_or('.');
  if (!evidence.doubt) return;
  const auto [row, column] = *evidence.doubt;
  const std::string_view cell = table.text->cell(row, column);
  const bool has_comma = cell.find(',') != std::string_view::npos;
  const Place place = table.place(row, column);
  Phrase cause = phrase("the {} in {} may mark decimals or thousands",
                        has_comma ? "comma" : "point", shown(cell));
  const Phrase choose = phrase("use {} or {}", option("decimal", ","), option("decimal", "."));
  if (evidence.must_ask && can_ask) fail_at(place, cause, {choose});
  std::get<std::string>(cause.back()) +=
      has_comma ? ", and is taken for thousands" : ", and is taken for decimals";
  warn(table.summary, place, cause, {choose});
}

}  // namespace ulmus
