#include "graph/diffusion.hpp"

#include "core/sparse.hpp"
#include "graph/laplacian.hpp"
#include "linalg/sparse_products.hpp"

namespace ulmus {

SparseMatrix random_walk(const SparseMatrix& weights) {
  const std::vector<double> sums = degrees(weights);
  SparseMatrix walk{weights.cols};
  std::vector<Entry> steps;
  for (std::int32_t i = 0; i < weights.rows(); ++i) {
    steps.clear();
    for (Index k = weights.row_starts[i]; k < weights.row_starts[i + 1]; ++k) {
      steps.push_back({weights.columns[k], weights.values[k] / sums[i]});
    }
    if (steps.empty()) steps.push_back({i, 1});
    append_row(walk, steps);
  }
  return walk;
}

Matrix<double> diffuse(const Context& context, const SparseMatrix& walk,
                       MatrixView<const double> values, Index steps, Precision precision) {
  return iterate(context, {walk, std::vector(steps, 1.0)}, values, precision);
}

}  // namespace ulmus
