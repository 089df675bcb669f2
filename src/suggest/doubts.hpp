// What a fit to tags or values says of the rows that might be asked about.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fit/finish.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {

// How much each row's result is in doubt, in any unit. The fit must have results for all rows.
std::vector<double> row_doubts(const ModelFit& fit);

// A result as a label for a person to correct. A value has four digits.
std::string guess_text(Task task, std::span<const double> result, const Legend& legend);

}  // namespace ulmus
