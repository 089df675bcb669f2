// Intervals and tests for counts.
#pragma once

#include <array>

#include "ulmus/matrix.hpp"

namespace ulmus {

// The normal quantile of a two-sided 95% interval.
inline constexpr double z_95 = 1.959964;

// Wilson's 95% interval for a share that was seen in `count` trials.
std::array<double, 2> wilson_interval(double share, double count);

// The sign test: whether a fair coin would give so many wins less than once in 40 times.
bool wins_clearly(Index n_wins, Index n_losses);

struct Trials {
  double n_hits;
  double count;
};

// How much likelier two sets of trials are with a rate each than with one for both.
double log_likelihood_ratio(Trials a, Trials b);

}  // namespace ulmus
