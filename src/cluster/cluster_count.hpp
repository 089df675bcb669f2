// How many clusters a graph has.
#pragma once

#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

// The number of pieces to cut so many nodes into: more than they are likely to have clusters.
Index count_pieces(Index n_nodes);

// Merges the pieces, the most tightly joined pair first, while that raises the graph's modularity,
// and counts what is left: two at least. The resolution is in proportion to the share of the weight
// that lies between the pieces. That share is small where the rows have few dimensions, and a fixed
// resolution would then split every large cluster.
Index count_clusters(const SparseMatrix& weights, std::span<const Index> piece_of, Index n_pieces);

}  // namespace ulmus
