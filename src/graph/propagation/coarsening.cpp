#include "graph/propagation/coarsening.hpp"

#include "core/sparse.hpp"
#include "graph/propagation/laplacian.hpp"

namespace ulmus {

CoarseGraph coarsened(const SparseMatrix& weights) {
  std::vector<Index> parent_of(weights.rows(), -1);
  Index n_parents = 0;
  // A node shares a new parent with its free neighbours. If it has none, it takes its strongest's.
  for (Index node = 0; node < weights.rows(); ++node) {
    if (parent_of[node] >= 0) continue;
    std::pair<double, Index> strongest{0, n_parents};
    bool starts_parent = false;
    for_each_in_row(weights, node, [&](Index other, double weight) {
      if (parent_of[other] < 0) parent_of[other] = n_parents;
      starts_parent = starts_parent || parent_of[other] == n_parents;
      strongest = std::max(strongest, {weight, parent_of[other]});
    });
    parent_of[node] = starts_parent ? n_parents : strongest.second;
    if (parent_of[node] == n_parents) ++n_parents;
  }
  SparseMatrix between = symmetrized(contracted(weights, parent_of, n_parents));
  return {std::move(parent_of), std::move(between)};
}

}  // namespace ulmus
