#include "trust/conformal.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

// The likeliest on a grid, for Laplace errors. The prior expects those of prices and counts to
// grow.
double likeliest_growth(ErrorScale scale, std::span<const double> labels,
                        std::span<const double> predictions, bool is_nonnegative) {
  constexpr double prior_deviation = 2;
  const double prior_mean = is_nonnegative ? 1 : 0;
  std::pair best(infinity, 1.0);
  for (int step = -16; step <= 16; ++step) {
    const double log_growth = step / 4.0;
    scale.growth = std::exp(log_growth);
    double loss = square((log_growth - prior_mean) / prior_deviation) / 2;
    double total = 1e-12;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const double size = scale.size(predictions[i]);
      total += std::abs(labels[i] - predictions[i]) / (scale.high - scale.low) / size;
      loss += std::log(size);
    }
    loss += static_cast<double>(labels.size()) * std::log(total);
    best = std::min(best, {loss, scale.growth});
  }
  return best.second;
}

// log(1 + c x) / c, and its inverse.
double scaled_log(double c, double x) { return c == 0 ? x : std::log1p(c * x) / c; }
double scaled_exp(double c, double x) { return c == 0 ? x : std::expm1(c * x) / c; }

}  // namespace

double ErrorScale::size(double value) const {
  return 1 + (growth - 1) * std::clamp((value - low) / (high - low), 0.0, 1.0);
}

double ErrorScale::stabilized(double value) const {
  const double x = (value - low) / (high - low);
  const double inside = std::clamp(x, 0.0, 1.0);
  return scaled_log(growth - 1, inside) + (x - inside) / size(value);
}

double ErrorScale::restored(double stabilized) const {
  const double inside = std::max(std::min(stabilized, scaled_log(growth - 1, 1)), 0.0);
  const double beyond = (stabilized - inside) * (stabilized > 0 ? growth : 1);
  return low + (high - low) * (scaled_exp(growth - 1, inside) + beyond);
}

Errors fit_errors(std::span<const double> labels, std::span<const double> predictions) {
  Errors errors{.is_nonnegative = std::ranges::min(labels) >= 0};
  ErrorScale& scale = errors.scale;
  scale.low = std::min(std::ranges::min(labels), std::ranges::min(predictions));
  scale.high = std::max(std::ranges::max(labels), std::ranges::max(predictions));
  if (scale.high == scale.low) scale.high += std::max(std::abs(scale.low), 1.0);
  scale.growth = likeliest_growth(scale, labels, predictions, errors.is_nonnegative);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    errors.scores.push_back(
        std::abs(scale.stabilized(labels[i]) - scale.stabilized(predictions[i])));
  }
  std::ranges::sort(errors.scores);
  return errors;
}

void thin_errors(Index count, Errors& errors) {
  const Index n = std::ssize(errors.scores);
  errors.scores = transformed(
      all_indices(count), [&](Index k) { return errors.scores[(2 * k + 1) * n / (2 * count)]; });
}

Index labels_to_cover(double coverage) {
  return std::max<Index>(std::llround(std::ceil(coverage / (1 - coverage) - 1e-9)), 2);
}

std::array<double, 2> conformal_interval(const Errors& errors, double prediction, double coverage) {
  const Index n = std::ssize(errors.scores);
  const Index rank = std::lround(std::ceil(coverage * static_cast<double>(n + 1) - 1e-9));
  const double reach = errors.scores[std::clamp<Index>(rank, 1, n) - 1];
  const double middle = errors.scale.stabilized(prediction);
  const double lower =
      std::max(errors.scale.restored(middle - reach), errors.is_nonnegative ? 0 : -infinity);
  return {std::min(lower, prediction), std::max(errors.scale.restored(middle + reach), prediction)};
}

}  // namespace ulmus
