#include "graph/diffusion.hpp"

#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/laplacian.hpp"
#include "linalg/sparse_solve.hpp"

namespace ulmus {

SparseMatrix random_walk(const SparseMatrix& weights) {
  const std::vector<double> sums = degrees(weights);
  EntryRows rows(weights.rows());
  for_each_entry(weights, [&](auto i, auto j, double value) {
    rows[i].push_back({j, value / sums[i]});
  });
  for (std::int32_t i = 0; i < weights.rows(); ++i) {
    if (rows[i].empty()) rows[i].push_back({i, 1});
  }
  return compress(std::move(rows), weights.cols);
}

Matrix<double> diffuse(const Context& context, const SparseMatrix& walk, Matrix<double> values,
                       Index steps) {
  Matrix<double> next(values.rows(), values.cols());
  for (Index step = 0; step < steps; ++step) {
    check_cancelled(context);
    multiply_sparse(walk, values, next);
    std::swap(values, next);
  }
  return values;
}

}  // namespace ulmus
