#pragma once

#include "core/execution.hpp"
#include "graph/neighbors/neighbor_scores.hpp"

namespace ulmus {

// The exact neighbours of wide augmented rows: searches in 16 bits, and ranks the candidates in
// float32. Returns whether each block of queries is done: it is not if rounding may have hidden a
// neighbour.
std::vector<bool> find_quantized_neighbors(const Matrix<float>& augmented, Neighbors& neighbors,
                                           Progress& progress);

}  // namespace ulmus
