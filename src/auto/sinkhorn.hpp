#pragma once

#include <span>
#include <vector>

#include "auto/shortlist.hpp"
#include "features/nodes.hpp"

namespace ulmus {

// Adds to each class's scores the amount that gives it its share of the rows, by Sinkhorn's
// scaling. `scores` has a row for each of the `nodes`, which counts as often as the node has rows.
// Its columns are the places on the `shortlist`. Returns the amounts.
std::vector<double> shift_to_shares(Matrix<double>& scores, const Shortlist& shortlist,
                                    const Nodes& nodes, std::span<const double> shares);

}  // namespace ulmus
