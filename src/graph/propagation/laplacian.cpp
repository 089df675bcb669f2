#include "graph/propagation/laplacian.hpp"

#include <cmath>

#include "core/execution.hpp"
#include "core/sparse.hpp"

namespace ulmus {

SparseMatrix symmetrized(const SparseMatrix& weights) {
  const SparseMatrix reversed = transposed(weights);
  const auto fill = [&](Index i, std::vector<Entry>& entries) {
    for (const SparseMatrix* half : {&weights, &reversed}) {
      for_each_in_row(*half, i, [&](std::int32_t j, double value) {
        if (i != j) entries.push_back({j, std::abs(value) / 2});
      });
    }
  };
  return build_rows(weights.rows(), weights.cols, 2 * std::ssize(weights.values), fill);
}

std::vector<double> degrees(const SparseMatrix& weights) {
  std::vector<double> sums(weights.rows());
  parallel_each(weights.rows(), 4096, [&](Index i) {
    for_each_in_row(weights, i, [&](auto /*j*/, double value) { sums[i] += value; });
  });
  return sums;
}

SparseMatrix laplacian(const SparseMatrix& weights) {
  const std::vector<double> sums = degrees(weights);
  EntryRows rows(weights.rows());
  for (std::int32_t i = 0; i < weights.rows(); ++i) rows[i].push_back({i, sums[i]});
  for_each_entry(weights, [&](auto i, auto j, double value) { rows[i].push_back({j, -value}); });
  return compress(std::move(rows), weights.cols);
}

}  // namespace ulmus
