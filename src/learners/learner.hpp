// The one interface of every learner, and cross-validation on it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/job.hpp"
#include "core/targets.hpp"
#include "learners/terms/term.hpp"

namespace ulmus {

// Rows x outputs for each of several learners, in their order.
using ScoreList = std::vector<Matrix<double>>;
using Folds = std::vector<std::vector<Index>>;

// The distinct rows that learners see, in each of their forms.
struct NodeRows {
  // What a term sees of any row.
  const RowSource& inputs;
  // A transductive fit also has the centred principal scores, and the rows' `nodes` in a graph.
  MatrixView<const double> points{};
  const SparseMatrix* graph = nullptr;
  std::span<const Index> nodes{};
};

struct Problem {
  const NodeRows& rows;
  const Targets& targets;  // As node_targets() gives them.
  // What the first learner of the list scored from the same labels; empty for that learner.
  MatrixView<const double> teacher{};
  // Counts the folds from 1, so that each has its random numbers. It is 0 for all the labels.
  Index fold = 0;
};

// A score for each row and output, or else a term, which can score these rows and any others.
struct Learned {
  Matrix<double> scores{};
  std::optional<Term> term{};
};

struct Learner {
  std::function<Learned(const Job&, const Problem&)> fit;
  // Such a learner has no teacher and adds no message, so its fits may run side by side.
  bool yields_term = false;
  // The memory that one fit needs, if that may be much.
  double bytes = 0;
  // Whether a fit keeps only one thread busy, however many its labels are.
  bool is_serial = false;
};

// A learner that scores the rows at hand.
Learner transductive_learner(std::function<Matrix<double>(const Job&, const Problem&)> scores);

// A learner that fits a term to the labelled rows' class shares or values.
using FitTerm = std::function<Term(const Context&, const LabeledRows&, Random&)>;
Learner term_learner(FitTerm fit, double bytes = 0);

struct CrossValidation {
  std::vector<Index> rows{};  // The folds, one after the other.
  // For each learner: those rows' scores, and its term from all the labels if it yields one.
  ScoreList scores{};
  std::vector<std::optional<Term>> terms{};
};

// Hides each fold's labels in turn, and scores its rows from the labels that may predict them.
CrossValidation cross_validate(const Job& job, std::span<const Learner> learners,
                               const NodeRows& rows, const Targets& targets, const Folds& folds);

// Where each of the `members` lies in `all`, which is in rising order.
std::vector<Index> positions_in(const std::vector<Index>& all, std::vector<Index> members);

// How many of `rows` have their highest score in another class than their label's. Only classes
// have such errors.
Index count_errors(const Targets& targets, std::span<const Index> rows,
                   const Matrix<double>& scores);

}  // namespace ulmus
