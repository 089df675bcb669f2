// Which given labels may be wrong.
#pragma once

#include <vector>

#include "core/targets.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

// For each held-out row, the posterior probability that its label is wrong. Beforehand one in
// twenty is, and is then any other class, or any value in the labels' range.
std::vector<double> label_doubts(const Targets& targets, const HeldOut& held_out);

// The labelled rows whose class is more likely wrong than right, by each row's `results`.
std::vector<Index> contradicted_rows(const Targets& targets, const Matrix<double>& results);

}  // namespace ulmus
