#include "trust/support.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "linalg/tile.hpp"

namespace ulmus {

double farthest_distance(const RowSource& features, std::span<const double> center) {
  return std::sqrt(std::ranges::max(squared_distances(features, center)));
}

void shrink_outliers(const Support& support, std::span<const double> distances,
                     MatrixView<double> probabilities) {
  const double uniform = 1 / static_cast<double>(probabilities.cols());
  for (Index i = 0; i < probabilities.rows(); ++i) {
    if (distances[i] <= square(support.radius)) continue;
    const double shrinkage = std::max(square(square(support.radius) / distances[i]), 1e-6);
    for (double& share : probabilities.row(i)) share = uniform + shrinkage * (share - uniform);
  }
}

void flatten_rows(std::span<const Index> rows, MatrixView<double> probabilities) {
  for (const Index row : rows)
    std::ranges::fill(probabilities.row(row), ratio(1, probabilities.cols()));
}

}  // namespace ulmus
