#include "io/table.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "io/cells.hpp"

namespace ulmus {

std::vector<std::string> Table::names() const { return transformed(fields, &Field::name); }

std::optional<Index> Table::field_named(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? std::nullopt : std::optional<Index>(found - fields.begin());
}

Index Table::row_at(Index wanted) const {
  const Index row =
      sampling ? std::ranges::lower_bound(sampling->positions, wanted) - sampling->positions.begin()
               : wanted - first_row;
  return row >= 0 && row < rows() && position(row) == wanted ? row : -1;
}

Place Table::place(Index row) const {
  if (auto other = text ? text->place_elsewhere(row, {}) : std::nullopt) return *other;
  const Index line = text ? text->line(row) : 0;
  return line > 0 ? Place{.line = line} : Place{.row = position(row) + 1};
}

Place Table::place(Index row, Index column) const {
  if (auto other = text ? text->place_elsewhere(row, column) : std::nullopt) return *other;
  Place cell = place(row);
  cell.column = column + 1;
  cell.column_name = fields[column].name;
  return cell;
}

std::string Table::number_cell(Index row, Index column) const {
  if (exact) return exact(row * cols() + column);
  const auto* floats = std::get_if<Matrix<float>>(&numbers);
  return number_cell_text(floats != nullptr ? (*floats)(row, column)
                                            : std::get<Matrix<double>>(numbers)(row, column));
}

}  // namespace ulmus
