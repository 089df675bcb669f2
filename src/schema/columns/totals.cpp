#include "schema/columns/totals.hpp"

#include <cmath>

#include "core/messages.hpp"

namespace ulmus {
namespace {

// The sum must stand out from its terms, and may have been rounded for display.
bool ends_in_its_sum(const Matrix<double>& values, Index j) {
  const double last = values(values.rows() - 1, j);
  double sum = 0;
  for (Index row = 0; row + 1 < values.rows(); ++row) {
    if (std::isnan(values(row, j))) continue;
    if (2 * std::abs(values(row, j)) >= std::abs(last)) return false;
    sum += values(row, j);
  }
  return std::abs(sum - last) < 1e-3 * std::abs(last);
}

}  // namespace

void warn_of_totals(const Table& table, const Features& features, Summary& summary) {
  const auto& values = std::get<Matrix<double>>(features.values);
  if (values.rows() == 0) return;
  Index n_filled = 0;
  Index n_sums = 0;
  for (Index j = 0; j < values.cols(); ++j) {
    if (features.columns[j].kind != ColumnKind::number ||
        std::isnan(values(values.rows() - 1, j))) {
      continue;
    }
    ++n_filled;
    n_sums += ends_in_its_sum(values, j) ? 1 : 0;
  }
  if (n_sums == 0 || 2 * n_sums < n_filled) return;
  warn(summary, {},
       phrase("{} holds the sums of the rows above it", place_text(table.place(values.rows() - 1))),
       {phrase("if it is a row of totals, remove it")});
}

}  // namespace ulmus
