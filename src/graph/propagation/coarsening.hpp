#pragma once

#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// A graph of parents. Each stands for two or more adjacent nodes, or for one that has no edge.
struct CoarseGraph {
  std::vector<Index> parent_of;
  SparseMatrix weights;  // They are summed between the parents, without loops.
};

CoarseGraph coarsened(const SparseMatrix& weights);

}  // namespace ulmus
