// How far to trust a model's results, and the given labels. docs/trust.md describes each.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

// What a fit's held-out labels show of its unlabelled rows, or of new rows if it had none.
struct Estimate {
  Index n_held_out = 0;
  // The accuracy, the tags' micro F1 or a regression's root mean squared error, with its 95%
  // interval.
  double score = 0;
  std::array<double, 2> interval{};
  // The score of always answering the commonest class or tags, or the mean.
  double baseline = 0;
  // Each is true only where the evidence is clear.
  bool beats_guessing = false;
  bool unlabeled_rows_help = false;
};

// Empty if the fit could hold no label out.
ULMUS_API std::optional<Estimate> estimate(const Model& model);

struct Acceptance {
  std::vector<bool> accepted{};  // For each row.
  Summary summary{};
};

// In each predicted class, the accepted rows should be right at `rate`. The `probabilities` are the
// model's, or its fit's transduction. With too few labels it accepts nothing, and warns.
ULMUS_API Acceptance accept(const Model& model, MatrixView<const double> probabilities,
                            double rate);

struct Intervals {
  Matrix<double> lower{};
  Matrix<double> upper{};
};

// Conformal intervals about a regression's `values`. Throws if its labels were too few.
ULMUS_API Intervals prediction_intervals(const Model& model, MatrixView<const double> values,
                                         double coverage);

// Warns of each column in which new rows fall outside what the model was trained on.
ULMUS_API Summary check_drift(const Context& context, const Model& model, const Samples& samples);

// The labelled rows, the likeliest to be wrong first.
struct Review {
  std::vector<Index> rows{};
  // For each of them: the chance that its label is wrong, and the probabilities or values that the
  // other labels give it. Both are NaN for a class's only label, which nothing can test.
  std::vector<double> doubts{};
  Matrix<double> suggested{};
  // What `suggested` is of: the task, and as Model has them, the classes and the thresholds.
  Task task = Task::classify;
  std::vector<std::string> classes{};
  std::vector<double> thresholds{};
  Summary summary{};
};

ULMUS_API Review review(const Context& context, const Samples& samples, const Labels& labels,
                        const Options& options = {}, const SparseMatrix* graph = nullptr);

}  // namespace ulmus
