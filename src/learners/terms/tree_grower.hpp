// Grows one randomised tree on binned inputs, for a forest or for boosting.
#pragma once

#include "learners/learners.hpp"
#include "learners/terms/binned_inputs.hpp"

namespace ulmus {

// A split maximises the sum over both sides and all outputs of descent^2 / (curvature + ridge).
// Each feature that a node tries is cut on a randomly shifted grid: at one place in a small node,
// and at more in a large one. The tree's features and thresholds are those of the bins.
//
// A large node takes its sums from a histogram, if that has at most `max_histogram_bytes`: beyond
// the cache it would save nothing.
Trees grow_tree(const BinnedInputs& inputs, const Moments& moments, const TreeShape& shape,
                Random& random, double max_histogram_bytes = 8e6);

// The leaf that a row reaches in such a tree.
inline std::span<const float> binned_leaf(const Trees& tree, const BinnedInputs& inputs,
                                          Index row) {
  const TreeNode* node = tree.nodes.data();
  while (node->feature != TreeNode::leaf) {
    const bool is_above = static_cast<float>(inputs.bins(node->feature)[row]) > node->threshold;
    node = &tree.nodes[node->next + (is_above ? 1 : 0)];
  }
  return tree.leaves.row(node->next);
}

}  // namespace ulmus
