// A recipe's learners, made for some labels, cross-validated and weighed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "auto/recipe.hpp"
#include "auto/stacking.hpp"

namespace ulmus {

// The vectors have an entry for each learner.
struct Stack {
  std::vector<Learner> learners{};
  std::vector<std::string_view> names{};
  std::vector<Evidence> evidence{};
  StackingPrior prior{};
  Loss loss = Loss::cross_entropy;
};

// For the rows' `targets`, which give their nodes the labels `given`.
Stack make_stack(const Recipe& recipe, const InputMap& map, const Targets& targets,
                 const Targets& given);

double weight_on(Evidence evidence, const Stack& stack, std::span<const double> weights);

// The share of `weights` on the graph's learners, beside those that see only the labelled rows.
double graph_share(const Stack& stack, std::span<const double> weights);

// The first of the inner folds, as far as it takes to hold `n_labels`.
Folds stacking_folds(const Job& job, const Targets& given, Index n_labels);

struct Stacked {
  std::vector<double> weights;
  // Times their weights. Of those of weight 0, only the first kernel ELM is kept.
  std::vector<Term> terms;
  // Each learner's scores for the folds' nodes.
  HeldOutScores of_learners;
  // Those nodes' probabilities or values, from weights that were fitted without them too.
  HeldOut held_out;
};

Stacked fit_stack(const Job& job, const Stack& stack, const NodeRows& rows, const Targets& given,
                  const Folds& folds);

// Fits the learners that yield no term to all the labels, and adds their weighted scores to
// `logits`. Returns the teacher's scores, which are empty if nothing needed them.
Matrix<double> add_scores(const Job& job, const Stack& stack, std::span<const double> weights,
                          const Problem& problem, bool needs_teacher, Matrix<double>& logits);

// The whole of a recipe that is not transductive: its stack on the distinct labelled rows.
GroupFit stack_labeled_rows(const Job& job, const Recipe& recipe, const MappedRows& rows,
                            const Targets& targets);

}  // namespace ulmus
