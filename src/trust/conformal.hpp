// Conformal prediction intervals, on a scale on which errors are of one size everywhere.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// The size of an error, s(y), is linear from `low` to `high`, where it is `growth` times as large,
// and constant beyond. g, the integral of 1 / s, stabilises the variance: for errors in proportion
// to the value, it is the logarithm.
struct ErrorScale {
  double low = 0;
  double high = 1;
  double growth = 1;

  double size(double value) const;
  double stabilized(double value) const;
  double restored(double stabilized) const;
};

// For one output.
struct Errors {
  ErrorScale scale{};
  bool is_nonnegative = false;
  // The held-out labels' |g(label) - g(prediction)|, in rising order.
  std::vector<double> scores{};
};

Errors fit_errors(std::span<const double> labels, std::span<const double> predictions);

// Keeps `count` of the scores, evenly spaced, for labels that are worth no more independent ones.
void thin_errors(Index count, Errors& errors);

// The fewest held-out labels that give an interval of this coverage.
Index labels_to_cover(double coverage);

// `errors` must have that many scores.
std::array<double, 2> conformal_interval(const Errors& errors, double prediction, double coverage);

}  // namespace ulmus
