#pragma once

#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// Identical rows are copies of one node.
struct Nodes {
  std::vector<Index> first_row;  // Each node has one.
  std::vector<Index> node_of;    // Each row's node.
};

// Nodes are numbered in the order of their first rows. With `also`, two rows are the same only if
// they are the same there too.
Nodes merge_copies(const RowSource& source, const RowSource* also = nullptr);

}  // namespace ulmus
