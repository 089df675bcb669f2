#pragma once

#include "graph/coding/dictionary.hpp"
#include "graph/coding/row_code.hpp"

namespace ulmus {

// The global lasso for wide rows that have a sketch. It codes no row if the data does not suit it,
// and leaves out any for which 16 bits are too coarse.
//
// A sweep, which correlates a residual with every atom, is dear. Between sweeps the sketch
// estimates how the correlations have changed, and only the atoms that seem strongest are measured.
// A code is optimal once the sketch's bound rules out every atom that was not measured.
void code_by_screening(const Context& context, const Atoms& atoms, const L1Options& options,
                       CodeCollector& collector);

}  // namespace ulmus
