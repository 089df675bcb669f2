// The interface of every learner, and cross-validation on it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/job.hpp"
#include "core/targets.hpp"
#include "learners/predictor.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

// Rows x outputs for each of several learners, in their order.
using ScoreList = std::vector<Matrix<double>>;

// A learner is made for a set of rows, and can then be fitted to any labels on them.
class Learner {
 public:
  virtual ~Learner() = default;

  // Fits the labelled rows, and scores all rows. `earlier` has the scores that the learners before
  // it in a list gave from the same labels.
  virtual Matrix<double> scores(const Job& job, const Targets& targets,
                                const ScoreList& earlier) const = 0;
};

using Learners = std::vector<std::unique_ptr<const Learner>>;

// What a fit gives.
struct Trained {
  Predictor predictor{};
  HeldOut held_out{};
  // All rows' class probabilities, where the fit knows better than its predictor.
  Matrix<double> transduction{};
  // Whether the held-out labels show clearly that the unlabelled rows help.
  bool graph_helps = false;
};

// One that also yields a predictor for new rows.
class InductiveLearner : public Learner {
 public:
  virtual Trained fit(const Job& job, const Targets& targets) const = 0;

  // The outputs of that predictor on the learner's own rows.
  Matrix<double> scores(const Job& job, const Targets& targets,
                        const ScoreList& earlier) const override;

 protected:
  virtual const RowSource& inputs() const = 0;
};

// Each learner's scores, in turn.
ScoreList all_scores(const Job& job, const Learners& learners, const Targets& targets);

struct OutOfFold {
  std::vector<Index> rows{};  // The folds, one after the other.
  ScoreList scores{};         // Of those rows.
};

// Hides each fold's labels in turn, and scores its rows from the other labels.
OutOfFold out_of_fold(const Job& job, const Learners& learners, const Targets& targets,
                      const std::vector<std::vector<Index>>& folds);
OutOfFold out_of_fold(const Job& job, std::unique_ptr<const Learner> learner,
                      const Targets& targets, const std::vector<std::vector<Index>>& folds);

// How many of `rows` have their highest score in another class than their own; 0 for a regression.
Index count_errors(const Targets& targets, std::span<const Index> rows,
                   const Matrix<double>& scores);

}  // namespace ulmus
