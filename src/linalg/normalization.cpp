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
  scale_by(1 / std::sqrt(squared_norm<double>(values)), values);
}

void softmax_rows(double inverse_temperature, MatrixView<double> scores) {
  const Index width = scores.cols();
  parallel_chunks(scores.rows(), 8192 / (width + 1) + 1, [&](Index first, Index count) {
    // Rows that lie end to end share their vectors.
    const bool is_flat = scores.stride() == width;
    for (Index i = first; i < first + count; ++i) {
      const double best = largest_of(scores.row(i));
      for (double& score : scores.row(i)) score = inverse_temperature * (score - best);
      if (!is_flat) take_exponentials(scores.row(i));
    }
    if (is_flat) take_exponentials({&scores(first, 0), static_cast<std::size_t>(count * width)});
    for (Index i = first; i < first + count; ++i) scale_by(1 / sum(scores.row(i)), scores.row(i));
  });
}

}  // namespace ulmus
