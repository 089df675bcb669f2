// For each class, the confidence from which its predictions are right at a given rate.
#pragma once

#include <vector>

#include "trust/correctness.hpp"

namespace ulmus {

// Thresholds are kept for the rates 0.5, 0.51, ..., 0.99, 0.991, ..., 0.999.
inline constexpr Index n_accepted_rates = 59;

double accepted_rate(Index position);
// The position of the first of them that is at least `rate`.
Index rate_position(double rate);

// Throws OptionError for a rate outside those.
void check_accepted_rate(double rate);

// Classes x rates: the lowest confidence at which the `predictions` from there up have that mean
// chance of being right, by a one-sided 90% bound. It is above 1 if there is none. The chances
// allow for the `stray_share` of rows that no label speaks for.
Matrix<double> acceptance_thresholds(const Correctness& correctness,
                                     std::vector<Prediction> predictions, Index n_classes,
                                     double stray_share);

// The lowest confidence at which one prediction of class 0 has the chance `rate` by that bound. It
// is above 1 if there is none.
double least_confidence(const Correctness& correctness, double rate, double stray_share);

// The fewest held-out labels that, if all were right, would show `rate` at that level.
Index labels_to_accept(double rate);

// By the thresholds of the first rate that is at least `rate`.
std::vector<bool> accepted_rows(const Matrix<double>& thresholds,
                                std::span<const Prediction> predictions, double rate);

}  // namespace ulmus
