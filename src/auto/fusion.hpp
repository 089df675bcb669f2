// Late fusion: how much each group of columns counts, from its predictions of held-out labels.
#pragma once

#include <span>
#include <vector>

#include "core/row_source.hpp"
#include "features/column_groups.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// Labelled rows in rising order, and their probabilities or values without their own label.
struct HeldOut {
  std::vector<Index> rows{};
  Matrix<double> results{};
};

// A fit holds out all copies of a row together. But an unlabelled row does learn from its copies'
// labels, and in a group of a few categories those are all there is. This adds them back.
HeldOut held_out_rows(const RowSource& features, const Targets& targets, const Trained& trained);

// The result is the softmax of bias + the weighted sum of the groups' log probabilities, or for
// values that sum itself.
struct FusionWeights {
  std::vector<double> weights{};
  std::vector<double> bias{};
};

// Starts from the best group, and adds those that gain more than chance would. The others get 0.
// Empty if no label is held out in all groups.
FusionWeights fit_fusion(std::span<const HeldOut> groups, std::span<const GroupKind> kinds,
                         const Targets& targets);

}  // namespace ulmus
