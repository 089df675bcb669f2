#include "linalg/lbfgs.hpp"

#include <cmath>
#include <deque>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// A past step s, and the change y that it made to the gradient.
struct Secant {
  std::vector<double> s;
  std::vector<double> y;
  double curvature;  // s'y.
};

// The two-loop recursion: an estimate of the inverse Hessian, times the gradient.
std::vector<double> newton_direction(const std::deque<Secant>& history, std::vector<double> q) {
  std::vector<double> alphas(history.size());
  for (Index k = std::ssize(history) - 1; k >= 0; --k) {
    alphas[k] = dot<double>(history[k].s, q) / history[k].curvature;
    axpy<double>(-alphas[k], history[k].y, q);
  }
  if (!history.empty())
    scale_by(history.back().curvature / squared_norm<double>(history.back().y), q);
  for (std::size_t k = 0; k < history.size(); ++k)
    axpy<double>(alphas[k] - dot<double>(history[k].y, q) / history[k].curvature, history[k].s, q);
  return q;
}

}  // namespace

Minimum minimize(const Objective& objective, std::vector<double> x, Index max_steps,
                 double tolerance) {
  constexpr std::size_t memory = 8;
  constexpr int max_halvings = 12;
  std::vector<double> gradient(x.size());
  double value = objective(x, gradient);
  std::deque<Secant> history;
  for (Index step = 0; step < max_steps && std::isfinite(value); ++step) {
    const std::vector<double> direction = newton_direction(history, gradient);
    const auto slope = dot<double>(direction, gradient);
    const auto [lowest, highest] = std::ranges::minmax(direction);
    double length = 1 / std::max({1.0, highest, -lowest});
    std::vector<double> next;
    std::vector<double> next_gradient(x.size());
    double gain = 0;
    // Armijo's backtracking.
    for (int halving = 0;; ++halving, length /= 2) {
      // A still shorter step would gain about length * slope.
      if (halving == max_halvings) return {std::move(x), length * slope < tolerance};
      next = x;
      axpy<double>(-length, direction, next);
      gain = value - objective(next, next_gradient);
      if (gain >= 1e-4 * length * slope) break;
    }
    Secant secant{next, next_gradient, 0};
    axpy<double>(-1, x, secant.s);
    axpy<double>(-1, gradient, secant.y);
    secant.curvature = dot<double>(secant.s, secant.y);
    if (secant.curvature > 1e-12) history.push_back(std::move(secant));
    if (history.size() > memory) history.pop_front();
    x = std::move(next);
    gradient = std::move(next_gradient);
    value -= gain;
    if (gain < tolerance) return {std::move(x), true};
  }
  return {std::move(x), false};
}

}  // namespace ulmus
