#pragma once

#include "graph/coding/dictionary.hpp"
#include "graph/coding/row_code.hpp"

namespace ulmus {

// The lasso of each row over all the others, by working sets: solve on a few atoms, check the
// optimality conditions against every atom, add those that correlate most, and repeat until none
// exceeds lambda by half a percent. Rows go in blocks, so that each check is one matrix product.
Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options);

// The global lasso for wide rows that have a sketch. It codes no row if the data does not suit it,
// and leaves out any for which 16 bits are too coarse.
//
// A sweep, which correlates a residual with every atom, is dear. Between sweeps the sketch
// estimates how the correlations have changed, and only the atoms that seem strongest are measured.
// A code is optimal once the sketch's bound rules out every atom that was not measured.
void code_by_screening(const Context& context, const Atoms& atoms, const L1Options& options,
                       CodeCollector& collector);

}  // namespace ulmus
