// Graphs whose edges join each row to some of its nearest rows. Row i holds the edges from i.
#pragma once

#include <optional>

#include "graph/neighbors/neighbors.hpp"

namespace ulmus {

// Eq. 12 on the `count` nearest: exp(-d^2 / (2 width^2)). The width defaults to the median
// distance to the last of them. No weight is below `min_weight`.
SparseMatrix gaussian_weights(const Neighbors& neighbors, Index count, std::optional<double> width,
                              double min_weight = 0);

// Roweis and Saul's weights: those that sum to 1 and best rebuild the row from its neighbours.
// The local Gram matrix gains 0.001 of its trace, as it is singular with more neighbours than
// features.
SparseMatrix lle_weights(const Context& context, const RowSource& source,
                         const Neighbors& neighbors);

// Non-negative lasso codes of each row over its neighbours, in the feature space of a Gaussian
// kernel. Its squared width is the median squared distance to the farthest neighbour.
SparseMatrix kernel_codes(const Context& context, const RowSource& source,
                          const Neighbors& neighbors);

}  // namespace ulmus
