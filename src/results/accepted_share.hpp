// How many of a fit's rows could be accepted, as the page and the report show it.
#pragma once

#include <optional>

#include "fit/finish.hpp"

namespace ulmus {

// Of its judged rows, or else of the held-out ones. Empty if the labels do not allow any row to be
// accepted at that rate.
std::optional<double> accepted_share(const ModelFit& fit, double rate);

}  // namespace ulmus
