#pragma once

#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Scales each centred column by the root of its adjusted R^2 on the others, at least 0.01. Classes
// move several columns together, so a column that no other predicts is likely noise. The `exempt`
// columns keep their scale, and the others their mean square. Too few rows leave all as they are.
void weigh_by_relevance(Matrix<double>& rows, const std::vector<bool>& exempt);

}  // namespace ulmus
