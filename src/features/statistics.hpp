#pragma once

#include <span>
#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// These describe one column's values that are not missing, and are all zero if there are none.
struct ColumnStatistics {
  double weight = 0;
  double zero_weight = 0;  // The part of `weight` on values that are 0.
  double mean = 0;
  double deviation = 0;
  double min = 0;
  double max = 0;

  // Halving first keeps it from overflowing.
  double half_range() const { return max / 2 - min / 2; }
  double midpoint() const { return max / 2 + min / 2; }
};

// Two passes: the range, then the moments in units of the range. So values near 1e300 or 1e-300,
// and large values with tiny differences, all keep their precision.
std::vector<ColumnStatistics> column_statistics(const RowSource& source,
                                                std::span<const double> weights = {});

// The statistics of two sets of rows together.
ColumnStatistics pooled(const ColumnStatistics& a, const ColumnStatistics& b);

}  // namespace ulmus
