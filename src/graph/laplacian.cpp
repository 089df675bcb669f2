#include "graph/laplacian.hpp"

#include <cmath>

#include "core/sparse.hpp"

namespace ulmus {

SparseMatrix symmetrized(const SparseMatrix& weights) {
  EntryRows rows(weights.rows());
  for_each_entry(weights, [&](auto i, auto j, double value) {
    if (i == j) return;
    rows[i].push_back({j, std::abs(value) / 2});
    rows[j].push_back({i, std::abs(value) / 2});
  });
  return compress(std::move(rows), weights.cols);
}

std::vector<double> degrees(const SparseMatrix& weights) {
  std::vector<double> sums(weights.rows());
  for_each_entry(weights, [&](auto i, auto /*j*/, double value) { sums[i] += value; });
  return sums;
}

SparseMatrix laplacian(const SparseMatrix& weights) {
  const std::vector<double> sums = degrees(weights);
  EntryRows rows(weights.rows());
  for (std::int32_t i = 0; i < weights.rows(); ++i) rows[i].push_back({i, sums[i]});
  for_each_entry(weights, [&](auto i, auto j, double value) { rows[i].push_back({j, -value}); });
  return compress(std::move(rows), weights.cols);
}

SparseMatrix normalized_adjacency(SparseMatrix weights) {
  std::vector<double> roots = degrees(weights);
  for (double& root : roots) root = std::sqrt(root);
  for (Index i = 0; i < weights.rows(); ++i) {
    for (Index k = weights.row_starts[i]; k < weights.row_starts[i + 1]; ++k) {
      weights.values[k] = weights.values[k] / roots[i] / roots[weights.columns[k]];
    }
  }
  return weights;
}

}  // namespace ulmus
