// The distribution of one column's values.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

struct Distribution {
  std::vector<double> values{};  // They are distinct, and rise.
  std::vector<double> weights{};
  double missing_weight = 0;

  Index size() const { return std::ssize(values); }
};

// NaN is missing, and empty `weights` are ones.
Distribution distribution_of(std::span<const double> cells, std::span<const double> weights);

// A value such as -999 or 9999, which lies farther from all others than they are spread.
std::optional<double> sentinel_of(const Distribution& column);

struct Location {
  double mean;
  double deviation;
};

// The location of the values once they are clipped to `reach` deviations from the mean (Huber's
// proposal 2), so that a few far ones do not squeeze the rest together. It needs two values.
Location clipped_location(const Distribution& column, double reach);

// The normal quantile of each value's mid-rank.
std::vector<double> normal_scores(const Distribution& column);

}  // namespace ulmus
