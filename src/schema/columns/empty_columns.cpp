#include "schema/columns/empty_columns.hpp"

#include <cmath>

#include "core/match.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {

std::vector<bool> filled_columns(const Samples& samples) {
  std::vector<bool> is_filled(samples.cols());
  const auto search = [&]<class T>(MatrixView<T> values) {
    for (Index j = 0; j < values.cols(); ++j) {
      for (Index row = 0; row < values.rows() && !is_filled[j]; ++row)
        is_filled[j] = !std::isnan(values(row, j));
    }
  };
  match(samples.values(), search, [&]<class T>(SparseView<T> /*zeros*/) { is_filled.flip(); });
  return is_filled;
}

void leave_out_empty_columns(const std::vector<bool>& is_filled, std::vector<Column>& columns,
                             Summary& summary) {
  for (Index j = 0; j < std::ssize(is_filled); ++j) {
    if (is_filled[j] || columns[j].kind == ColumnKind::ignored) continue;
    note(summary, "Left out {}: it is empty.", place_text(column_place(columns, j)));
    columns[j] = {columns[j].name, ColumnKind::ignored};
  }
}

}  // namespace ulmus
