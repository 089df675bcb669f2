#pragma once

#include <cmath>
#include <string_view>

#include "core/content.hpp"
#include "core/match.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

inline double cell_value(const Samples& samples, Index row, Index column) {
  return match(
      samples.values(),
      [&]<class T>(const MatrixView<T>& dense) -> double { return dense(row, column); },
      [&]<class T>(const SparseView<T>& sparse) -> double {
        for (Index k = sparse.row_starts[row]; k < sparse.row_starts[row + 1]; ++k) {
          if (sparse.columns[k] == column) return sparse.values[k];
        }
        return 0;
      });
}

// The text, or the image's path, in a column that has such content. Empty if it is missing.
inline std::string_view content_cell(const Samples& samples, Index row, Index column) {
  const double cell = cell_value(samples, row, column);
  if (std::isnan(cell)) return {};
  return samples.columns()[column].content->cells[std::lround(cell)];
}

}  // namespace ulmus
