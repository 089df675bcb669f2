#pragma once

#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Groups of at most `most` nearby points, from halving the points again and again by 2-means on a
// sample. Neighbouring groups in the list tend to be near each other too.
std::vector<std::vector<Index>> spatial_cells(MatrixView<const float> points, Index most);

}  // namespace ulmus
