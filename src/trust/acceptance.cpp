#include "trust/acceptance.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

// The chance that the bound may miss, and its normal quantile.
constexpr double acceptance_risk = 0.1;
constexpr double acceptance_z = 1.2816;

// Of the rows that no label speaks for, about this share are confident, and seem covered.
constexpr double passing_strays = 0.1;

// No confidence reaches this threshold.
constexpr double unreachable_confidence = 2;

double assured_chance(const Correctness& correctness, Prediction prediction, double stray_share) {
  return correctness.chance(prediction, acceptance_z) * (1 - passing_strays * stray_share);
}

}  // namespace

double accepted_rate(Index position) {
  return static_cast<double>(position < 50 ? 500 + 10 * position : 941 + position) / 1000;
}

Index rate_position(double rate) {
  Index position = 0;
  while (accepted_rate(position) < rate) ++position;
  return position;
}

void check_accepted_rate(double rate) {
  refuse(!(rate >= accepted_rate(0) && rate <= accepted_rate(n_accepted_rates - 1)),
         "{} must be from 0.5 to 0.999, such as 0.95", option("accept"));
}

Matrix<double> acceptance_thresholds(const Correctness& correctness,
                                     std::vector<Prediction> predictions, Index n_classes,
                                     double stray_share) {
  const auto order = [](Prediction prediction) {
    return std::pair(prediction.confidence, prediction.label);
  };
  std::ranges::sort(predictions, std::greater(), order);
  Matrix<double> thresholds(n_classes, n_accepted_rates, unreachable_confidence);
  std::vector<double> counts(n_classes);
  std::vector<double> n_right(n_classes);
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const auto [k, confidence] = predictions[i];
    n_right[k] += assured_chance(correctness, predictions[i], stray_share);
    ++counts[k];
    // No threshold parts equal rows.
    if (i + 1 < predictions.size() && order(predictions[i + 1]) == order(predictions[i])) continue;
    for (Index j = 0; j < n_accepted_rates && accepted_rate(j) * counts[k] <= n_right[k]; ++j)
      thresholds(k, j) = confidence;
  }
  return thresholds;
}

double least_confidence(const Correctness& correctness, double rate, double stray_share) {
  constexpr Index n_halvings = 20;
  double low = 0;
  double high = 1;
  if (assured_chance(correctness, {0, high}, stray_share) < rate) return unreachable_confidence;
  for (Index step = 0; step < n_halvings; ++step) {
    const double middle = (low + high) / 2;
    (assured_chance(correctness, {0, middle}, stray_share) < rate ? low : high) = middle;
  }
  return high;
}

Index labels_to_accept(double rate) {
  return std::lround(std::ceil(std::log(acceptance_risk) / std::log(rate)));
}

std::vector<bool> accepted_rows(const Matrix<double>& thresholds,
                                std::span<const Prediction> predictions, double rate) {
  const Index position = rate_position(rate);
  return transformed(predictions, [&](Prediction row) {
    return row.confidence >= thresholds(row.label, position);
  });
}

}  // namespace ulmus
