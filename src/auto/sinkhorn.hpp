#pragma once

#include <span>
#include <vector>

#include "features/duplicates.hpp"

namespace ulmus {

// Adds to each class's scores the amount that gives it its share of the rows, by Sinkhorn's
// scaling. `scores` has a row for each of the `nodes`, which counts as often as the node has rows.
// Returns the amounts.
std::vector<double> shift_to_shares(Matrix<double>& scores, const RowGroups& nodes,
                                    std::span<const double> shares);

}  // namespace ulmus
