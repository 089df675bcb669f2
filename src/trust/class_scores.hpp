// How well predicted classes match the true ones.
#pragma once

#include <span>

#include "trust/target_kind.hpp"

namespace ulmus {

// Each row counts by its audit's weight, and the counts are rounded.
ClassScores score_classes(const Targets& truth, std::span<const ScoredSplit> splits);

}  // namespace ulmus
