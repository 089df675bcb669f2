// Stacking: the weights under which several learners' held-out scores best give the labels.
#pragma once

#include <span>
#include <vector>

#include "learners/learners.hpp"
#include "linalg/lbfgs.hpp"

namespace ulmus {

Matrix<double> weighted_sum(std::span<const Matrix<double>> scores,
                            std::span<const double> weights);

// Scores from fits that did not see the `truth`.
struct HeldOutScores {
  ScoreList scores{};
  // Soft labels, which count as much as they sum to, or else values, which count by `weights`.
  Matrix<double> truth{};
  std::vector<double> weights{};
};

HeldOutScores take(const HeldOutScores& held_out, std::span<const Index> rows);

struct StackingPrior {
  std::vector<double> means{};
  double deviation = 0;
  // A direction in which the weights may rise together, by a multiple that has the same deviation.
  std::vector<double> shared = std::vector<double>(means.size());
};

// With the cross-entropy, the weights w = v + t shared, for the v >= 0 and t >= 0 that minimise
//
//   cross-entropy(truth, softmax(sum of w scores)) + (|v - means|^2 + t^2) / (2 deviation^2).
//
// The sum is then calibrated as well. The search begins at any `start`.
//
// With the squared loss, the weights w of a mean that minimise
//
//   rows / 2 log(squared error) + |u|^2 / 2,   where w is proportional to means exp(deviation u).
Minimum stacking_weights(Loss loss, const HeldOutScores& held_out, const StackingPrior& prior,
                         std::span<const double> start = {});

}  // namespace ulmus
