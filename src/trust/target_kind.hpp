// What differs between classes, values and tags once a fit has given its results. Each kind says it
// once, in a file of trust/kinds/.
#pragma once

#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/job.hpp"
#include "trust/assessment.hpp"
#include "trust/correctness.hpp"
#include "trust/significance.hpp"
#include "trust/tag_calibration.hpp"
#include "ulmus/evaluate.hpp"

namespace ulmus {

// What the entries of a row's result stand for. Without thresholds, the result is a given label.
struct Legend {
  std::span<const std::string> names{};
  std::span<const double> thresholds{};
};

// Some rows of the truth, with the results of a fit that did not see their labels.
struct ScoredSplit {
  std::vector<Index> rows;
  Matrix<double> results;
  // The fit's classes or tags, which are matched to the truth's by name, and the tags' thresholds.
  std::vector<std::string> names;
  std::vector<double> thresholds{};
};

class TargetKind {
 public:
  virtual ~TargetKind() = default;

  // What turns the groups' joint results into final ones. `targets` may end in rows for names.
  virtual Calibration calibrate(const Job& /*job*/, const Targets& /*targets*/,
                                const RowResults& /*results*/) const {
    return {};
  }
  // Whether that needs the results of all rows.
  virtual bool calibrates_on_rows() const { return false; }

  // For two or more held-out rows; see assess().
  virtual std::optional<Assessment> assess(const TestedFit& fit) const = 0;
  // The scores of an evaluation, pooled over its splits.
  virtual Scores score(const Targets& truth, std::span<const ScoredSplit> splits) const = 0;
  // For each held-out row, the posterior probability that its label is wrong.
  virtual std::vector<double> doubts(const Targets& targets, const HeldOut& held_out) const = 0;
  // How much better the score is `now` than it was with fewer labels, judged by the present results
  // of the same rows. For values, it is the share by which the error has fallen.
  virtual double gain(const ScoredSplit& now, const ScoredSplit& earlier,
                      const Estimate& estimate) const = 0;

  // The positions of the classes or tags that a row's result gives it. A value gives none.
  virtual std::vector<Index> chosen(std::span<const double> result, const Legend& legend) const = 0;
  // The probability that this choice is right. A value has NaN.
  virtual double confidence(std::span<const double> result, const Legend& legend) const = 0;
  // For each row, that confidence and the class within which it is accepted. Unless a row has one
  // class, all are of class 0.
  virtual std::vector<Prediction> predictions(MatrixView<const double> results,
                                              const Legend& legend) const;
  // The choice or the value, as a cell spells it.
  virtual std::string text(std::span<const double> result, const Legend& legend) const = 0;

  // The words of the summary, such as "class", "accuracy", "92.1% (95% interval 79.4 to 97.2)" and
  // "'7' would score about 11.1%".
  virtual std::string_view noun() const = 0;
  virtual std::string_view score_name() const = 0;
  virtual std::string score_text(const Estimate& estimate) const;
  virtual std::string baseline_text(const Assessment& assessment, const Legend& legend) const = 0;
  // Such as "the accuracy would be about 1.2 points lower".
  virtual std::string gain_text(double gain) const;
};

const TargetKind& class_kind();
const TargetKind& value_kind();
const TargetKind& tag_kind();
const TargetKind& kind_of(Task task);

// The rest is what the kinds share.

// Two labels help to predict each other, which doubles the variance of a permutation test.
inline constexpr double guessing_z = z_95 * std::numbers::sqrt2;

// Before its row is seen, one label in twenty is wrong.
inline constexpr double prior_doubt = 0.05;

// From the label's likelihood if it is wrong, and if it is right.
double posterior_doubt(double if_wrong, double if_right);

// The splits' rows, one after the other.
std::vector<Index> scored_rows(std::span<const ScoredSplit> splits);

// Where each of `names` is among the `known` ones, to which any other is added. Two files may spell
// a name in different case; an exact match comes first.
std::vector<Index> matched_positions(const std::vector<std::string>& names,
                                     std::vector<std::string>& known);

}  // namespace ulmus
