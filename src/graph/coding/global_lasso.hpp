#pragma once

#include "graph/coding/dictionary.hpp"
#include "graph/coding/l1_graph.hpp"

namespace ulmus {

// The lasso of each row over all the others, by working sets: solve on a few atoms, check the
// optimality conditions against every atom, add those that correlate most, and repeat until none
// exceeds lambda by half a percent. Rows go in blocks, so that each check is one matrix product.
Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options);

}  // namespace ulmus
