#include "trust/correctness.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "linalg/lbfgs.hpp"

namespace ulmus {
namespace {

// The priors' precisions. Confidence is calibrated already, so corrections are expected to be
// small.
constexpr double offset_precision = 1 / square(0.5);
constexpr double slope_precision = 1 / square(0.2);
constexpr double class_precision = 1 / square(0.5);

// A few labels cannot bear out odds beyond 1,000 to 1.
double confidence_logit(Prediction prediction) {
  const double confidence = std::clamp(prediction.confidence, 1e-3, 1 - 1e-3);
  return std::log(confidence / (1 - confidence));
}

double corrected_logit(std::span<const double> weights, Prediction prediction) {
  return weights[0] + (1 + weights[1]) * confidence_logit(prediction) +
         weights[2 + prediction.label];
}

double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

}  // namespace

std::vector<Prediction> predictions_of(MatrixView<const double> probabilities) {
  std::vector<Prediction> predictions(probabilities.rows());
  for (Index i = 0; i < probabilities.rows(); ++i) {
    const Index label = argmax(probabilities.row(i));
    predictions[i] = {label, probabilities(i, label)};
  }
  return predictions;
}

double error_variance(Prediction prediction) {
  constexpr double floor = 0.02;
  return prediction.confidence * (1 - prediction.confidence) + floor;
}

double audit_efficiency(std::span<const Prediction> predictions, std::span<const double> weights) {
  const double mean_weight = sum(weights) / static_cast<double>(weights.size());
  double if_uniform = 0;
  double as_drawn = 0;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    if_uniform += weights[i] / mean_weight * error_variance(predictions[i]);
    as_drawn += square(weights[i] / mean_weight) * error_variance(predictions[i]);
  }
  return if_uniform / as_drawn;
}

Correctness::Correctness(std::span<const Prediction> held_out, std::span<const std::int32_t> truth,
                         double count, Index n_classes)
    : of_class_(n_classes, {0, 0, class_precision}) {
  const auto objective = [&](std::span<const double> weights, std::span<double> gradient) {
    double loss = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      const double precision = j == 0   ? offset_precision
                               : j == 1 ? slope_precision
                                        : class_precision;
      gradient[j] = precision * weights[j];
      loss += gradient[j] * weights[j] / 2;
    }
    for (std::size_t i = 0; i < held_out.size(); ++i) {
      const double sign = held_out[i].label == truth[i] ? 1 : -1;
      const double margin = sign * corrected_logit(weights, held_out[i]);
      const double slope = -count * sign * logistic(-margin);
      loss += count * std::log1p(std::exp(-margin));
      gradient[0] += slope;
      gradient[1] += slope * confidence_logit(held_out[i]);
      gradient[2 + held_out[i].label] += slope;
    }
    return loss;
  };
  mode_ = minimize(objective, std::vector<double>(2 + n_classes), 200, 1e-9).point;

  double aa = offset_precision;
  double ab = 0;
  double bb = slope_precision;
  for (const Prediction prediction : held_out) {
    const double x = confidence_logit(prediction);
    const double fitted = logistic(corrected_logit(mode_, prediction));
    const double curvature = count * fitted * (1 - fitted);
    auto& [with_a, with_b, diagonal] = of_class_[prediction.label];
    for (double* entry : {&aa, &with_a, &diagonal}) *entry += curvature;
    for (double* entry : {&ab, &with_b}) *entry += curvature * x;
    bb += curvature * x * x;
  }
  // The inverse of the Schur complement of the classes' block.
  for (const auto& [with_a, with_b, diagonal] : of_class_) {
    aa -= with_a * with_a / diagonal;
    ab -= with_a * with_b / diagonal;
    bb -= with_b * with_b / diagonal;
  }
  const double determinant = aa * bb - ab * ab;
  covariance_ = {bb / determinant, -ab / determinant, aa / determinant};
}

double Correctness::chance(Prediction prediction, double z) const {
  const auto [with_a, with_b, diagonal] = of_class_[prediction.label];
  const double a = 1 - with_a / diagonal;
  const double b = confidence_logit(prediction) - with_b / diagonal;
  const double variance =
      covariance_[0] * a * a + 2 * covariance_[1] * a * b + covariance_[2] * b * b + 1 / diagonal;
  return logistic(corrected_logit(mode_, prediction) - z * std::sqrt(variance));
}

}  // namespace ulmus
