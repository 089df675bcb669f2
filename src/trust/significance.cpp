#include "trust/significance.hpp"

#include <cmath>
#include <numbers>

#include "core/arrays.hpp"

namespace ulmus {

std::array<double, 2> wilson_interval(double share, double count) {
  const double middle = share + square(z_95) / (2 * count);
  const double reach = z_95 * std::sqrt(share * (1 - share) / count + square(z_95 / (2 * count)));
  const double scale = 1 + square(z_95) / count;
  return {std::max(0.0, (middle - reach) / scale), std::min(1.0, (middle + reach) / scale)};
}

bool wins_clearly(Index n_wins, Index n_losses) {
  const Index n = n_wins + n_losses;
  double log_chance = -static_cast<double>(n) * std::numbers::ln2;  // Of exactly k losses.
  double tail = 0;
  for (Index k = 0; k <= n_losses; ++k) {
    tail += std::exp(log_chance);
    log_chance += std::log(ratio(n - k, k + 1));
  }
  return tail < 0.025;
}

double log_likelihood_ratio(Trials a, Trials b) {
  const auto log_likelihood = [](Trials trials) {
    const auto term = [&](double n) { return n > 0 ? n * std::log(n / trials.count) : 0; };
    return term(trials.n_hits) + term(trials.count - trials.n_hits);
  };
  return log_likelihood(a) + log_likelihood(b) -
         log_likelihood({a.n_hits + b.n_hits, a.count + b.count});
}

}  // namespace ulmus
