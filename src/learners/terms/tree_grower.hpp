// Grows one randomised tree on binned inputs, for a forest or for boosting.
#pragma once

#include <cstdint>
#include <vector>

#include "learners/learners.hpp"

namespace ulmus {

// The inputs from `first_feature` on, each in 256 equal bins from its least value to its greatest.
class BinnedInputs {
 public:
  BinnedInputs(const RowSource& inputs, Index first_feature);

  Index rows() const { return bins_.cols(); }
  Index n_features() const { return bins_.rows(); }
  std::span<const std::uint8_t> bins(Index feature) const { return bins_.row(feature); }
  // Turns the features and bins that `trees` split at into inputs and their values.
  void unbin(Trees& trees) const;

 private:
  Index first_feature_;
  Matrix<std::uint8_t> bins_;  // Features x rows.
  std::vector<double> least_;
  std::vector<double> width_;
};

// `moments` has for each row the descent of the loss against each output, then its curvature
// against each. A split maximises the sum over both sides and all outputs of descent^2 / (curvature
// + ridge). Each feature that a node tries is cut on a randomly shifted grid: at one place in a
// small node, and at more in a large one. The tree's features and thresholds are those of the bins.
Trees grow_tree(const BinnedInputs& inputs, const Matrix<float>& moments, const TreeShape& shape,
                Random& random);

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
