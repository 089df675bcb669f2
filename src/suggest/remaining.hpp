// How many rows of the class are still unread, from how the finds have thinned out.
#pragma once

#include <optional>

#include "suggest/finding.hpp"

namespace ulmus {

// The finds among the screened rows are taken for a Poisson process, whose rate at turn t is
// proportional to 1 / (1 + (t / c)^p). Given that there were k, the likelihood of c and p is the
// product of the rate at each find over (its integral so far)^k, and k times the ratio of its
// integrals after and before the present turn remain. This is the median of that over a grid of c
// and p. There is none unless 95% of the posterior is below k / 2, as a curve that has hardly begun
// to fall says little of its tail.
std::optional<double> estimate_remaining(std::span<const Reading> read, Index n_unread);

}  // namespace ulmus
