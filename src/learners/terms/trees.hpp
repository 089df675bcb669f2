// Decision trees whose leaves hold a value for each output.
#pragma once

#include <cstdint>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

struct TreeNode {
  static constexpr std::int32_t leaf = -1;

  std::int32_t feature = leaf;
  float threshold = 0;
  // A row goes on to node `next`, or to the one after it if its feature exceeds the threshold. Both
  // come later than this node. In a leaf, it is the row of Trees::leaves.
  std::int32_t next = 0;
};

struct Trees {
  std::vector<std::int32_t> roots{};
  std::vector<TreeNode> nodes{};
  Matrix<float> leaves{};
};

// Adds the trees of `more`, with their leaves times `factor`.
void append_trees(const Trees& more, double factor, Trees& trees);

// Adds to each row of `sums` the leaves that the same row of `inputs` reaches.
void add_leaves(const Trees& trees, MatrixView<const double> inputs, MatrixView<double> sums);

}  // namespace ulmus
