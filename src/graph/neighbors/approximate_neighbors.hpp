#pragma once

#include "graph/neighbors/neighbors.hpp"

namespace ulmus {

// Most of each row's `count` nearest, with their exact distances, for dense rows. The rows are
// dealt into cells around centres, and each is compared only with the cells of its nearest centres.
// A few thousand comparisons a row make the cost nearly linear.
Neighbors approximate_neighbors(const Context& context, const RowSource& source, Index count);

}  // namespace ulmus
