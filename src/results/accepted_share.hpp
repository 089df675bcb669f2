// How many of a fit's rows could be accepted, as the page and the report show it.
#pragma once

#include <optional>

#include "fit/finish.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// Of its judged rows, or else of the held-out ones. Empty for values, and if the labels do not
// allow any row to be accepted at that rate.
std::optional<Acceptance> fit_acceptance(const ModelFit& fit, double rate);

// The share of those rows that is accepted.
std::optional<double> accepted_share(const ModelFit& fit, double rate);

}  // namespace ulmus
