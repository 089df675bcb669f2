// Late fusion: how much each group of columns counts, from its predictions of held-out labels.
#pragma once

#include <span>
#include <vector>

#include "core/targets.hpp"
#include "features/column_groups.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

// The result is the softmax of bias + the weighted sum of the groups' log probabilities, or for
// values that sum itself.
struct Fusion {
  std::vector<double> weights{};
  std::vector<double> bias{};
  // The result for the rows that all groups held out, from weights fitted without each.
  HeldOut held_out{};
};

// Starts from the best group, and adds those that gain more than chance would. The others get 0.
// Their rows must rise. If no label is held out in all groups, the first is used alone.
Fusion fit_fusion(std::span<const HeldOut> groups, std::span<const GroupKind> kinds,
                  const Targets& targets);

}  // namespace ulmus
