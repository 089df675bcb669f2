// Measuring a method or a model on rows whose labels it was not given.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

// Which rows are scored. Only labelled rows are; unlabelled rows always join the
// training. Splits keep each entity whole, and follow Provenance::time.
struct Protocol {
  // Stratified cross-validation, unless `holdout`, `transductive` or a test set is given.
  Index folds = 10;
  // Score this share of the labelled rows, and train on the rest.
  std::optional<double> holdout{};
  // Train on all rows, and score those whose labels were hidden.
  bool transductive = false;
  // Hide all training labels but this many of each class, or but this share.
  std::optional<Index> labels_per_class{};
  std::optional<double> labeled_share{};
  // Run r draws its splits and labels from Options::seed + r, and is fitted with that seed. Only
  // transductive runs of `auto` all keep Options::seed for the fit, so that they share one graph.
  Index repeats = 1;
};

struct PrecisionRecall {
  double precision = 0;
  double recall = 0;
  Index support = 0;
};

// In the three kinds of scores, shares are fractions, and figures pool every split unless their
// comment says otherwise. Intervals are at 95%, and count an entity once however often its rows
// were scored.
struct ClassScores {
  double accuracy = 0;
  std::array<double, 2> accuracy_interval{};
  double accuracy_std = 0;       // Standard deviation between splits.
  double baseline_accuracy = 0;  // Of always answering the scored rows' commonest class.
  double kappa = 0;
  double log_loss = 0;  // With no probability below 0.001.
  // These take each class against the rest, and then the mean over the classes that were scored.
  double balanced_accuracy = 0;
  double auc = 0;
  double f1_macro = 0;
  std::vector<std::string> classes{};
  std::vector<PrecisionRecall> per_class{};
  Matrix<Index> confusion{};  // True class x predicted class.
};

struct ValueScores {
  double rmse = 0;  // Over all outputs.
  std::array<double, 2> rmse_interval{};
  double baseline_rmse = 0;  // Of always answering the mean.
  double r2 = 0;             // The mean over the outputs.
  std::array<double, 2> r2_interval{};
};

struct TagScores {
  double f1_micro = 0;
  std::array<double, 2> f1_micro_interval{};
  // Of giving every row the scored rows' commonest tags, as many as is best.
  double baseline_f1_micro = 0;
  double f1_macro = 0;  // The mean over the tags that the scored rows have.
  double accuracy = 0;  // The share of rows with all tags right.
  std::array<double, 2> accuracy_interval{};
  std::vector<std::string> tags{};
  std::vector<PrecisionRecall> per_tag{};
};

using Scores = std::variant<ClassScores, ValueScores, TagScores>;

struct Evaluation {
  Scores scores{};
  Index n_scored = 0;
  Index n_splits = 0;
  double fit_seconds = 0;      // Mean over splits.
  double predict_seconds = 0;  // Mean over splits.
  Summary summary{};           // How the rows were split, and the warnings of the fits.
};

struct TestSet {
  const Samples& samples;
  const Labels& labels;
};

// Fits and scores on each split. Scaling and the choice of C see training rows only. Each fit
// gets the part of `graph` that joins its training rows.
ULMUS_API Evaluation evaluate(const Context& context, const Samples& samples, const Labels& labels,
                              const Options& options = {}, const Protocol& protocol = {},
                              const TestSet* test = nullptr, const SparseMatrix* graph = nullptr);

// Scores a fitted model.
ULMUS_API Evaluation evaluate(const Context& context, const Model& model, const TestSet& test);

struct Comparison {
  std::array<Evaluation, 2> evaluations{};
  // The second's accuracy, micro F1 or RMSE, less the first's.
  double difference = 0;
  // The chance of so large a difference, either way, between models that are as good.
  double p_value = 1;
  // The position of the better model, if that chance is under 5%.
  std::optional<Index> better{};
};

// Scores two models of one task on the same labelled rows, each read with its own columns.
ULMUS_API Comparison compare(const Context& context, const Model& first, const TestSet& for_first,
                             const Model& second, const TestSet& for_second);

}  // namespace ulmus
