// Given labels in the order of their doubts.
#pragma once

#include "core/targets.hpp"
#include "trust/held_out.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// Without a summary. A label that misspells another class comes first, with a doubt of 1,
// unless it is predicted.
Review rank_labels(const Targets& given, const HeldOut& held_out);

}  // namespace ulmus
