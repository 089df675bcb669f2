// The few plain lines that say how far to trust a fit.
#pragma once

#include "fit/finish.hpp"

namespace ulmus {

// Notes the estimate. Warns if nothing beats guessing, and of classes that are never predicted.
void summarize_fit(const Job& job, const ModelFit& fit);

}  // namespace ulmus
