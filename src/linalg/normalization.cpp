#include "linalg/normalization.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

void normalize(std::span<double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  if (largest == 0) return;
  for (double& value : values) value /= largest;
  const double factor = 1 / std::sqrt(squared_norm<double>(values));
  for (double& value : values) value *= factor;
}

void softmax_rows(double inverse_temperature, MatrixView<double> scores) {
  parallel_chunks(scores.rows(), 4096, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      const std::span<double> row = scores.row(i);
      const double best = std::ranges::max(row);
      for (double& score : row) score = std::exp(inverse_temperature * (score - best));
      const double factor = 1 / sum(row);
      for (double& score : row) score *= factor;
    }
  });
}

}  // namespace ulmus
