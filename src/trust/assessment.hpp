// What a model keeps of its held-out labels: the estimate, and what accepts or bounds a result.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/targets.hpp"
#include "trust/conformal.hpp"
#include "trust/held_out.hpp"
#include "trust/shares.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// No estimate is stated from fewer fair and independent labels, where others are not so.
inline constexpr Index min_independent_labels = 4;

struct Assessment {
  Estimate estimate{};  // Of the rows that are no outliers.
  // Whether the estimate is not to be stated. If it has no held-out labels, the rest is empty.
  bool is_withheld = false;
  // Whether some labels were no fair or no independent test.
  bool has_unfair_labels = false;
  Matrix<double> thresholds{};   // Of classes or tags; see acceptance.hpp.
  std::vector<Errors> errors{};  // Of values, for each output.
  // For each class or tag. Only classes have a recall.
  std::vector<OpenShare> shares{};
  std::vector<double> recalls{};
};

// All that an assessment rests on.
struct TestedFit {
  // Keeps the labels of `all_held_out` that are a fair test.
  TestedFit(const Targets& given, const HeldOut& all_held_out);

  const Targets& targets;
  HeldOut held_out;

  Index n_independent;
  // How much each held-out label counts. They sum to `n_independent`.
  std::vector<double> weights;

  // If the fit inferred the unlabelled rows, or calibrated on them: the probabilities of those that
  // the labels cover.
  Matrix<double> inferred{};
  std::vector<double> means{};       // Of all unlabelled rows, if they have probabilities.
  std::vector<double> refinement{};  // See RowResults.
  double uncovered_share = 0;
  // Signs that the labels were chosen, although they do not say so.
  bool is_by_class = false;
  bool are_spread = false;
  std::span<const double> tag_thresholds{};
  // Whether the fit had more labels than these targets.
  bool is_sample = false;

  // The variance of a mean over the unlabelled rows, per unit of a row's. They are taken to repeat
  // as the labels do.
  double variance_of_rows() const;
  // How many independent rows the held-out ones are worth, as a measure of the unlabelled rows.
  double effective_count() const;
};

// Empty if fewer than two labels were held out, or their errors overflow.
std::optional<Assessment> assess(const TestedFit& fit);

// Whether nothing beats guessing, although there are labels enough to show it. Half as many are
// enough if their score is no better than the baseline.
inline bool only_guesses(const Estimate& estimate, Task task) {
  constexpr Index enough = 20;
  const bool is_ahead = task == Task::regress ? estimate.score < estimate.baseline
                                              : estimate.score > estimate.baseline;
  return !estimate.beats_guessing && estimate.n_held_out >= (is_ahead ? enough : enough / 2);
}

// Whether most classes have the same number of labels of unknown origin, which chance seldom gives.
bool are_by_class(const Targets& targets);

}  // namespace ulmus
