#pragma once

#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Scales each column's centred features by the root of their adjusted R^2 on the other columns',
// at least 0.01. Classes move several columns together, so a column that no other predicts is
// likely noise. `column_of` has an entry for each feature. Too few rows leave all as they are.
void weigh_by_relevance(Matrix<double>& rows, std::span<const Index> column_of);

}  // namespace ulmus
