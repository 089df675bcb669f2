#include "learners/terms/trees.hpp"

#include <algorithm>
#include <array>

namespace ulmus {

void append_trees(const Trees& more, double factor, Trees& trees) {
  const auto first_node = static_cast<std::int32_t>(trees.nodes.size());
  const auto first_leaf = static_cast<std::int32_t>(trees.leaves.rows());
  for (const std::int32_t root : more.roots) trees.roots.push_back(first_node + root);
  for (TreeNode node : more.nodes) {
    node.next += node.feature == TreeNode::leaf ? first_leaf : first_node;
    trees.nodes.push_back(node);
  }
  trees.leaves.reshape(first_leaf + more.leaves.rows(), more.leaves.cols());
  std::ranges::transform(more.leaves.flat(), &trees.leaves(first_leaf, 0),
                         [factor](float value) { return static_cast<float>(factor * value); });
}

void add_leaves(const Trees& trees, MatrixView<const double> inputs, MatrixView<double> sums) {
  // Several rows descend together and without branches, so that their waits for memory overlap.
  constexpr Index lanes = 16;
  for (Index first = 0; first < inputs.rows(); first += lanes) {
    const Index count = std::min(lanes, inputs.rows() - first);
    for (const std::int32_t root : trees.roots) {
      std::array<std::int32_t, lanes> at{};
      at.fill(root);
      for (std::int32_t moved = 1; moved != 0;) {
        moved = 0;
        for (Index i = 0; i < count; ++i) {
          const TreeNode node = trees.nodes[at[i]];
          const std::int32_t splits = node.feature == TreeNode::leaf ? 0 : 1;
          const std::int32_t above =
              inputs(first + i, Index{node.feature} * splits) > node.threshold ? 1 : 0;
          at[i] += splits * (node.next + above - at[i]);
          moved |= splits;
        }
      }
      for (Index i = 0; i < count; ++i) {
        const std::span<const float> leaf = trees.leaves.row(trees.nodes[at[i]].next);
        for (Index k = 0; k < sums.cols(); ++k) sums(first + i, k) += leaf[k];
      }
    }
  }
}

}  // namespace ulmus
