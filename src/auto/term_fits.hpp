// Fits term learners to the distinct labelled rows, and cross-validates them.
#pragma once

#include <span>
#include <vector>

#include "auto/term_learners.hpp"
#include "features/duplicates.hpp"
#include "learners/learner.hpp"

namespace ulmus {

using Folds = std::vector<std::vector<Index>>;

// The first of the inner folds, as far as they hold enough labels.
Folds stacking_folds(const Job& job, const Targets& given);

// Where each fold's members lie in `all`, which is in rising order.
Folds fold_positions(Folds folds, const std::vector<Index>& all);

// The labelled nodes, each with the weighted mean of its rows' targets, and their total weight over
// the median label's.
class LabeledNodes {
 public:
  // `values` has the targets of labeled_rows(targets).
  LabeledNodes(const RowSource& inputs, const RowGroups& nodes, const Targets& targets,
               const Matrix<double>& values);

  const std::vector<Index>& nodes() const { return nodes_; }
  LabeledRows rows() const { return {inputs_, means_, weights_}; }

 private:
  std::vector<Index> nodes_;
  SelectedRows inputs_;
  Matrix<double> means_;
  std::vector<double> weights_;
};

// For each learner.
struct TermFits {
  std::vector<Term> terms{};  // Fitted to all the labels.
  ScoreList held_out{};       // For the folds' nodes, one fold after the other.
};

TermFits fit_terms(const Job& job, std::span<const TermLearner> learners,
                   const LabeledNodes& labeled, const Folds& folds);

// The terms times their weights. Of those of weight 0, only the first kernel ELM is kept.
std::vector<Term> weighted_terms(std::vector<Term> terms, std::span<const double> weights);

// "kernel 52%, forest 31%, boosting 17%".
std::string weights_text(std::span<const std::string> names, std::span<const double> weights);

}  // namespace ulmus
