#pragma once

#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Cells of at most `max_size` nearby points, from halving the points again and again by 2-means on
// a sample. Neighbouring cells in the list tend to be near each other too.
std::vector<std::vector<Index>> spatial_cells(MatrixView<const float> points, Index max_size);

}  // namespace ulmus
