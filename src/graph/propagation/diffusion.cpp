#include "graph/propagation/diffusion.hpp"

#include "core/sparse.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/sparse_products.hpp"

namespace ulmus {

SparseMatrix random_walk(const SparseMatrix& weights) {
  const std::vector<double> sums = degrees(weights);
  const auto fill = [&](Index i, std::vector<Entry>& steps) {
    for_each_in_row(weights, i, [&](std::int32_t j, double value) {
      steps.push_back({j, value / sums[i]});
    });
    if (steps.empty()) steps.push_back({static_cast<std::int32_t>(i), 1});
  };
  return build_rows(weights.rows(), weights.cols, std::ssize(weights.values) + weights.rows(),
                    fill);
}

Matrix<double> diffuse(const Context& context, const SparseMatrix& walk,
                       MatrixView<const double> values, Index steps, Precision precision) {
  return iterate(context, {walk, std::vector(steps, 1.0)}, values, precision);
}

}  // namespace ulmus
