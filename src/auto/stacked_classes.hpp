// Weighs a stack's learners by their held-out scores, and says what those show.
#pragma once

#include <vector>

#include "auto/stack.hpp"
#include "auto/term_fits.hpp"

namespace ulmus {

struct StackedClasses {
  std::vector<double> weights;  // In the stack's order.
  std::vector<Term> terms;      // Weighted.
  // The folds' nodes, and their stacked logits from fits that left them out.
  std::vector<Index> held_out_nodes;
  Matrix<double> held_out;
  bool beats_guessing = false;
  // Their probabilities, with stacking weights that left them out too.
  Matrix<double> tested{};
  bool graph_helps = false;
};

// The rows' classes, and those of the `nodes` that they make.
struct NodeLabels {
  const RowGroups& nodes;
  const Targets& targets;
  const Targets& given;
};

// Fits the stack's term learners to `inputs`. `scores` are the other learners', for the folds'
// nodes.
StackedClasses stack_classes(const Job& job, const Stack& stack, const RowSource& inputs,
                             const NodeLabels& labels, const Folds& folds, ScoreList scores);

}  // namespace ulmus
