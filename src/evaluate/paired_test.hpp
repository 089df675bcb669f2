// Whether two models' scores on the same rows differ by more than luck.
#pragma once

#include <vector>

#include "trust/target_kind.hpp"

namespace ulmus {

// Accuracy, micro F1 and the mean squared error are each a sum over the rows, over another.
struct ScoreParts {
  double above = 0;
  double below = 0;
};

// For each entity of the split's rows. A class is scored as a row's only tag.
std::vector<ScoreParts> entity_parts(const Targets& truth, const ScoredSplit& split);

// The score, with the root taken of a squared error.
double pooled_score(const std::vector<ScoreParts>& parts, Task task);

// The randomisation test: how often the scores differ as much, if each entity's two results are
// swapped by the toss of a coin.
double paired_p_value(const std::vector<ScoreParts>& first, const std::vector<ScoreParts>& second,
                      Task task);

}  // namespace ulmus
