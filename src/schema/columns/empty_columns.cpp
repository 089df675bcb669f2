#include "schema/columns/empty_columns.hpp"

#include <cmath>

#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {

void EmptyColumns::add(const Features& features) {
  const auto& values = std::get<Matrix<double>>(features.values);
  is_filled_.resize(values.cols());
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index row = 0; row < values.rows() && !is_filled_[j]; ++row)
      is_filled_[j] = !std::isnan(values(row, j));
  }
}

void EmptyColumns::leave_out(std::vector<Column>& columns, Summary& summary) const {
  for (Index j = 0; j < std::ssize(is_filled_); ++j) {
    if (is_filled_[j] || columns[j].kind == ColumnKind::ignored) continue;
    note(summary, "Left out {}: it is empty.", place_text(column_place(columns, j)));
    columns[j] = {columns[j].name, ColumnKind::ignored};
  }
}

}  // namespace ulmus
