#include "graph/propagation/coarsening.hpp"

#include "core/sparse.hpp"
#include "graph/propagation/laplacian.hpp"

namespace ulmus {

CoarseGraph coarsened(const SparseMatrix& weights) {
  std::vector<Index> group_of(weights.rows(), -1);
  Index n_groups = 0;
  // A node starts a group with its free neighbours. If it has none, it joins its strongest.
  for (Index node = 0; node < weights.rows(); ++node) {
    if (group_of[node] >= 0) continue;
    std::pair<double, Index> strongest{0, n_groups};
    bool starts_group = false;
    for_each_in_row(weights, node, [&](Index other, double weight) {
      if (group_of[other] < 0) group_of[other] = n_groups;
      starts_group = starts_group || group_of[other] == n_groups;
      strongest = std::max(strongest, {weight, group_of[other]});
    });
    group_of[node] = starts_group ? n_groups : strongest.second;
    if (group_of[node] == n_groups) ++n_groups;
  }
  SparseMatrix between = symmetrized(contracted(weights, group_of, n_groups));
  return {std::move(group_of), std::move(between)};
}

}  // namespace ulmus
