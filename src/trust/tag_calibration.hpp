// From the tags' scores to their probabilities, and to the thresholds that give a row its tags.
#pragma once

#include <vector>

#include "core/job.hpp"
#include "core/targets.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

// Each vector has an entry for each tag. They are empty for results that need no calibration.
struct Calibration {
  std::vector<double> slopes{};
  std::vector<double> biases{};
  std::vector<double> thresholds{};
  bool is_nonnegative = false;  // Of values.

  // Replaces each score s by sigmoid(slope s + bias), or a negative value by 0.
  void apply(Matrix<double>& scores) const;
};

// Platt scaling. Most tags have too few labels for a curve each, so they share one, and
// depart from it as far as their held-out labels show. With z a tag's standardised score and m its
// share of the labels,
//
//   p = sigmoid(exp(a + u) z + b logit(m) + c + v),   u and v belonging to the tag.
//
// The threshold that maximises an F1 is half of that maximum (Lipton and others 2014).
// Each is the mean of those for its tag's expected F1 and for the micro F1; by the first alone, a
// tag that nothing predicts would go to every row.
//
// `unseen` has the scores of rows whose labels the fit did not see, held out or unlabelled.
Calibration calibrate_tags(const Job& job, const Targets& targets, const HeldOut& held_out,
                           Matrix<double> unseen);

}  // namespace ulmus
