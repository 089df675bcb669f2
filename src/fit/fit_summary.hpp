// The few plain lines that say how far to trust a fit.
#pragma once

#include "fit/finish.hpp"

namespace ulmus {

// Notes the estimate, and each class's share and recall, or warns that they are withheld. Warns if
// nothing beats guessing, and of classes that are never predicted.
void summarize_fit(const Job& job, const Samples& samples, const ModelFit& fit);

// Why the fit states no estimate, in one sentence without its full stop.
std::string reason_for_no_estimate(const ModelFit& fit);

}  // namespace ulmus
