#include "features/distribution.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

// The x with Phi(x) = share, by Newton's method. From 0 it cannot overshoot.
double normal_quantile(double share) {
  const double tail = std::max(std::min(share, 1 - share), 1e-12);
  double x = 0;
  for (int step = 0; step < 100; ++step) {
    const double excess = std::erfc(-x / std::numbers::sqrt2) / 2 - tail;
    const double change = excess * std::sqrt(2 * std::numbers::pi) * std::exp(x * x / 2);
    x -= change;
    if (change < 1e-9) break;
  }
  return share > 0.5 ? -x : x;
}

bool is_all_nines(double value) {
  const double next = std::abs(value) + 1;
  return next >= 100 && next < 1e15 && next == std::pow(10, std::round(std::log10(next)));
}

}  // namespace

Distribution distribution_of(std::span<const double> cells, std::span<const double> weights) {
  Distribution column;
  std::vector<std::pair<double, double>> present;
  for (Index row = 0; row < std::ssize(cells); ++row) {
    const double weight = weight_of(weights, row);
    if (std::isnan(cells[row])) {
      column.missing_weight += weight;
    } else if (weight > 0) {
      present.emplace_back(cells[row], weight);
    }
  }
  std::ranges::sort(present);
  for (const auto& [value, weight] : present) {
    if (column.values.empty() || value != column.values.back()) {
      column.values.push_back(value);
      column.weights.push_back(0);
    }
    column.weights.back() += weight;
  }
  return column;
}

std::optional<double> sentinel_of(const Distribution& column) {
  const std::vector<double>& v = column.values;
  const Index n = column.size();
  if (n < 3) return std::nullopt;
  if (v[0] < 0 && is_all_nines(v[0]) && v[1] - v[0] > v[n - 1] - v[1]) return v[0];
  if (v[n - 1] > 0 && is_all_nines(v[n - 1]) && v[n - 1] - v[n - 2] > v[n - 2] - v[0])
    return v[n - 1];
  return std::nullopt;
}

Location clipped_location(const Distribution& column, double reach) {
  constexpr int rounds = 12;
  const double total = sum(column.weights);
  double low = column.values.front();
  double high = column.values.back();
  Location location{};
  for (int round = 0; round < rounds; ++round) {
    // In units of the range, so that neither 1e300 nor 1e-300 loses its square.
    const double middle = high / 2 + low / 2;
    const double unit = std::max(high / 2 - low / 2, std::numeric_limits<double>::denorm_min());
    const auto scaled = [&](Index k) {
      return (std::clamp(column.values[k], low, high) - middle) / unit;
    };
    double mean = 0;
    double variance = 0;
    for (Index k = 0; k < column.size(); ++k) mean += column.weights[k] / total * scaled(k);
    for (Index k = 0; k < column.size(); ++k)
      variance += column.weights[k] / total * square(scaled(k) - mean);
    location = {middle + unit * mean, unit * std::sqrt(variance)};
    const double next_low = std::max(low, location.mean - reach * location.deviation);
    const double next_high = std::min(high, location.mean + reach * location.deviation);
    if (!(next_low < next_high) || (next_low == low && next_high == high)) break;
    low = next_low;
    high = next_high;
  }
  return location;
}

std::vector<double> normal_scores(const Distribution& column) {
  const double total = sum(column.weights);
  std::vector<double> scores;
  double below = 0;
  for (const double weight : column.weights) {
    scores.push_back(normal_quantile((below + weight / 2) / total));
    below += weight;
  }
  return scores;
}

}  // namespace ulmus
