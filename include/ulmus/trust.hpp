// How far to trust a model's results, and the given labels. docs/trust.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

// What a fit's held-out labels show of its unlabelled rows, or of new rows if it had none.
struct Estimate {
  Index n_held_out = 0;  // Those of one entity count as one.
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

// Empty if no label is a fair test, or the labels leave many rows uncovered.
ULMUS_API std::optional<Estimate> estimate(const Model& model);

// Of one class or tag.
struct ClassEstimate {
  std::string name{};
  // Its share of all rows, with a 95% interval.
  double share = 0;
  std::array<double, 2> interval{};
  // For a class, and beside an estimate: the share of its unlabelled rows that are predicted so.
  std::optional<double> recall{};
};

// All that is known of some rows as a whole.
struct Overview {
  std::optional<Estimate> estimate{};
  std::vector<ClassEstimate> classes{};
  double outlier_share = 0;  // Of all rows.
};

// Of the rows that the model was fitted to.
ULMUS_API Overview overview(const Model& model);
// Of new rows.
ULMUS_API Overview overview(const Context& context, const Model& model, const Samples& samples);

// Writes an overview and the warnings of a run as JSON; "-" is standard output.
ULMUS_API void write_summary(const std::filesystem::path& path, const Overview& overview,
                             const Summary& summary);

// How far the labels speak for a row.
enum class Cover : std::uint8_t {
  covered,
  // Among many outliers, a row that is less like the labels than half of them are. It may be one.
  marginal,
  outlier,
};

// For each row. The two promises below need this.
ULMUS_API std::vector<Cover> covers(const Context& context, const Model& model,
                                    const Samples& samples);

struct Acceptance {
  std::vector<bool> accepted{};  // For each row.
  Summary summary{};
  // With tags, for each row: the positions of those that a person should check, the least sure
  // first. An accepted row has none, and a row that the labels do not speak for has all.
  std::vector<std::vector<Index>> to_check{};
};

// In each predicted class, the accepted rows should be right at `rate`. Rows of tags should be
// wholly right at that rate, and so should the others once their tags `to_check` are corrected. The
// `probabilities` are the model's, or its fit's transduction. It accepts only rows that are
// covered. With too few fair labels, or none that beat guessing, it accepts nothing, and warns.
ULMUS_API Acceptance accept(const Model& model, MatrixView<const double> probabilities, double rate,
                            std::span<const Cover> covers = {});

struct Intervals {
  Matrix<double> lower{};
  Matrix<double> upper{};
  Summary summary{};
};

// Conformal intervals about a regression's `values`. Those of outliers are infinite. Throws if
// its labels were too few. If only the fair and independent ones were, all are infinite, and it
// warns.
ULMUS_API Intervals prediction_intervals(const Model& model, MatrixView<const double> values,
                                         double coverage, std::span<const Cover> covers = {});

// Warns of each column in which new rows fall outside what the model was trained on, and of many
// outliers.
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
