// The chance that a prediction is right, from its confidence c and its class k:
//
//   logit(chance) = logit(c) + a + b logit(c) + u_k.
//
// Gaussian priors hold a, b and each u_k near 0, so a class with few labels borrows from the
// others.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

struct Prediction {
  Index label;
  double confidence;
};

// Of each row of probabilities.
std::vector<Prediction> predictions_of(MatrixView<const double> probabilities);

// The variance of a prediction's being right. It has a floor, as a confidence can be mistaken.
double error_variance(Prediction prediction);

// How many uniformly drawn rows each of these is worth for the accuracy, if they were drawn evenly
// along their confidence and have these weights: the ratio of the two draws' variances.
double audit_efficiency(std::span<const Prediction> predictions, std::span<const double> weights);

class Correctness {
 public:
  // The posterior's mode, and Laplace's approximation about it. Each label counts `count` times.
  Correctness(std::span<const Prediction> held_out, std::span<const std::int32_t> truth,
              double count, Index n_classes);

  // With the logit lowered by `z` posterior deviations.
  double chance(Prediction prediction, double z = 0) const;

 private:
  std::vector<double> mode_;  // a, b, and then each u_k.
  // The Hessian's entries of u_k with a, with b, and with itself. It has none between classes.
  std::vector<std::array<double, 3>> of_class_;
  // The variance of a, its covariance with b, and the variance of b.
  std::array<double, 3> covariance_{};
};

}  // namespace ulmus
