#include "trust/shares.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "linalg/tile.hpp"
#include "trust/assessment.hpp"
#include "trust/significance.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The model's forecast of its errors counts for so many labels, so that no interval shrinks to
// nothing where a few labels are all right.
constexpr double forecast_labels = 10;
// Below this, a change of the mean probability allows any share.
constexpr double min_slope = 0.01;

// Weighted means over the held-out labels y of one class, and their probabilities p.
struct Moments {
  double label = 0;
  double probability = 0;
  double slope = 0;     // Of p on y.
  double error = 0;     // The variance of w (y - p), with the weights w.
  double forecast = 0;  // Of w^2 p (1 - p).
  double within = 0;    // The variance of p, given y.
};

Moments moments_of(std::span<const double> y, std::span<const double> p,
                   std::span<const double> weights) {
  const double total = sum(weights);
  const double unit = static_cast<double>(weights.size()) / total;
  const auto mean = [&](auto value) {
    double weighted = 0;
    for (std::size_t i = 0; i < y.size(); ++i) weighted += weights[i] * value(i);
    return weighted / total;
  };
  Moments m;
  m.label = mean([&](auto i) { return y[i]; });
  m.probability = mean([&](auto i) { return p[i]; });
  const double spread = m.label * (1 - m.label);
  const double covariance = mean([&](auto i) { return (y[i] - m.label) * p[i]; });
  m.slope = std::clamp(spread > 0 ? covariance / spread : 0, min_slope, 1.0);
  m.error = mean(
      [&](auto i) { return unit * weights[i] * square(y[i] - m.label - p[i] + m.probability); });
  m.forecast = mean([&](auto i) { return unit * weights[i] * p[i] * (1 - p[i]); });
  m.within =
      mean([&](auto i) { return square(p[i] - m.probability - m.slope * (y[i] - m.label)); });
  return m;
}

// Wilson's interval for a share that has this variance. Near 0 or 1, it is as wide as it would be a
// deviation further in.
std::array<double, 2> share_interval(double share, double variance) {
  const double margin = std::min(std::sqrt(variance), 0.5);
  const double inner = std::clamp(share, margin, 1 - margin);
  return wilson_interval(share, inner * (1 - inner) / variance);
}

}  // namespace

std::vector<OpenShare> open_shares(const TestedFit& fit) {
  const Matrix<double> labels =
      transposed<double>(given_results(fit.targets, fit.held_out.rows).view());
  const Matrix<double> results = transposed<double>(fit.held_out.results.view());
  const auto n = static_cast<double>(fit.n_independent);
  // As Student's t would, this allows for a variance that few labels have estimated.
  const double per_label = 1 / std::max(n - 3, 1.0) + fit.variance_of_rows();
  const std::vector<double> untested = untested_shares(fit.targets);
  std::vector<OpenShare> shares;
  for (Index k = 0; k < labels.rows(); ++k) {
    const Moments m = moments_of(labels.row(k), results.row(k), fit.weights);
    // Without the rows' probabilities, the labels are only counted.
    const bool is_counted = fit.means.empty();
    const double mean = is_counted ? m.probability : fit.means[k];
    const double moved = mean - m.probability - (fit.refinement.empty() ? 0 : fit.refinement[k]);
    const double error = (is_counted ? m.label * (1 - m.label) : m.error) + untested[k];
    const double variance =
        (n * error + forecast_labels * m.forecast + 0.5) / (n + forecast_labels) * per_label;
    double share = std::clamp((m.label + moved) * (1 - sum(untested)) + untested[k], 0.0, 1.0);
    auto [low, high] = share_interval(share, variance);
    // Labels by class say nothing of the shares, which only the mean probability then shows.
    if (fit.is_by_class && is_counted) {
      low = 0;
      high = 1;
    } else if (fit.is_by_class) {
      const double reach = z_95 * std::sqrt(m.within * per_label);
      const double slope_deviation = std::sqrt(m.within / n / (m.label * (1 - m.label) + 1e-9));
      const double slope = std::max(m.slope - slope_deviation, min_slope);
      low = std::min(low, m.label + (moved - reach) / slope);
      high = std::max(high, m.label + (moved + reach) / slope);
      share = mean;
    }
    shares.push_back(
        {share, std::clamp(low, 0.0, share), std::clamp(high, share, 1.0), mean, m.slope});
  }
  return shares;
}

OpenShare moved_share(const OpenShare& before, double mean, double variance, Index n_rows) {
  const double moved = mean - before.mean;
  const auto [lesser, greater] = std::minmax({moved, moved / std::max(before.slope, min_slope)});
  const double luck = z_95 * std::sqrt(variance * ratio(1, n_rows));
  const auto bounded = [](double share) { return std::clamp(share, 0.0, 1.0); };
  return {bounded(before.share + moved),
          bounded(before.share + lesser - std::hypot(before.share - before.low, luck)),
          bounded(before.share + greater + std::hypot(before.high - before.share, luck)), mean,
          before.slope};
}

OpenShare with_uncovered(OpenShare open, double uncovered_share) {
  open.low = std::max(open.low - uncovered_share, 0.0);
  open.high = std::min(open.high + uncovered_share, 1.0);
  return open;
}

}  // namespace ulmus
