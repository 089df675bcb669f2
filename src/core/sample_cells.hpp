#pragma once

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

}  // namespace ulmus
