#include "suggest/remaining.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

constexpr std::array decay_powers{1.0, 1.5, 2.0, 2.5, 3.0, 4.0};
constexpr Index n_knees = 24;
constexpr Index n_quadrature_steps = 32;

struct FindRate {
  double knee;
  double power;

  double at(double turn) const { return 1 / (1 + std::pow(turn / knee, power)); }

  // By the midpoint rule in log t.
  double integral(double from, double to) const {
    const double step = std::log(to / from) / n_quadrature_steps;
    double total = 0;
    for (Index k = 0; k < n_quadrature_steps; ++k) {
      const double turn = from * std::exp(step * (static_cast<double>(k) + 0.5));
      total += at(turn) * turn * step;
    }
    return total;
  }
};

}  // namespace

std::optional<double> estimate_remaining(std::span<const Reading> read, Index n_unread) {
  if (n_unread == 0) return 0;
  std::vector<double> finds;
  double now = 0.5;  // Turn t lasts from t - 0.5 to t + 0.5.
  for (const Reading& reading : read) {
    if (reading.is_screened && reading.is_found) finds.push_back(now + 0.5);
    if (reading.is_screened) ++now;
  }
  if (finds.empty()) return std::nullopt;
  const auto n_finds = static_cast<double>(finds.size());
  const double end = now + static_cast<double>(n_unread);

  std::vector<double> remaining;
  std::vector<double> weights;  // Their logarithms, at first.
  for (const double power : decay_powers) {
    for (Index k = 0; k < n_knees; ++k) {
      const FindRate rate{2 * std::pow(end, ratio(k, n_knees - 1)), power};
      const double so_far = rate.integral(0.5, now);
      remaining.push_back(n_finds * rate.integral(now, end) / so_far);
      weights.push_back(0);
      for (const double turn : finds) weights.back() += std::log(rate.at(turn) / so_far);
    }
  }
  const double largest = std::ranges::max(weights);
  for (double& weight : weights) weight = std::exp(weight - largest);
  const std::vector<Index> order = largest_first(remaining);
  const auto exceeded_with = [&](double chance) {
    double left = chance * sum(weights);
    return remaining[*std::ranges::find_if(order,
                                           [&](Index k) { return (left -= weights[k]) < 0; })];
  };
  if (exceeded_with(0.05) >= n_finds / 2) return std::nullopt;
  return exceeded_with(0.5);
}

}  // namespace ulmus
