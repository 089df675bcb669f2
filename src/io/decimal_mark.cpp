#include "io/decimal_mark.hpp"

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

}  // namespace

DecimalEvidence decimal_evidence(const Table& table) {
  constexpr Index enough_votes = 1000;
  if (!table.text->may_have_decimals()) return {};
  Index votes = 0;
  std::optional<std::pair<Index, Index>> with_comma;
  std::vector<Index> with_point(table.cols(), -1);  // Each column's first such row.
  for (Index row = 0; row < table.rows() && std::abs(votes) < enough_votes; ++row) {
    for (Index column = 0; column < table.cols(); ++column) {
      if (table.fields[column].type == CellType::number) {
        const double value = std::get<Matrix<double>>(table.numbers)(row, column);
        votes += value > std::floor(value) ? 1 : 0;
      }
      if (table.fields[column].type != CellType::text) continue;
      const std::string_view cell = table.text->cell(row, column);
      if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) continue;
      const std::optional<double> as_point = number_with('.', cell);
      const std::optional<double> as_comma = number_with(',', cell);
      votes += (as_point ? 1 : 0) - (as_comma ? 1 : 0);
      // The mark may be the unit's, as in "5 lb.".
      if (!as_point || !as_comma || *as_point == *as_comma) continue;
      if (cell.find(',') != std::string_view::npos) {
        with_comma = with_comma.value_or(std::pair(row, column));
      } else if (with_point[column] < 0) {
        with_point[column] = row;
      }
    }
  }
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

Message decimal_question(const Table& table, const DecimalEvidence& evidence) {
  const auto [row, column] = evidence.doubt.value();
  const std::string_view cell = table.text->cell(row, column);
  const bool has_comma = cell.find(',') != std::string_view::npos;
  const std::string_view guess = has_comma ? "thousands" : "decimals";
  return {.code = evidence.must_ask ? MessageCode::bad_data : MessageCode::warning,
          .place = table.place(row, column),
          .cause = phrase("the {} in {} may mark decimals or thousands{}{}",
                          has_comma ? "comma" : "point", shown(cell),
                          evidence.must_ask ? "" : ", and is taken for ",
                          evidence.must_ask ? "" : guess),
          .advice = {phrase("use {} or {}", option("decimal", ","), option("decimal", "."))}};
}

}  // namespace ulmus
