// Which given labels may be wrong.
#pragma once

#include <vector>

#include "core/targets.hpp"

namespace ulmus {

// The labelled rows for which another class is more likely than not, and 20 times as likely as
// their own. `results` has each row's class probabilities. A regression has none.
std::vector<Index> contradicted_rows(const Targets& targets, const Matrix<double>& results);

}  // namespace ulmus
