// Less confidence in rows that are unlike any training row.
#pragma once

#include <span>
#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// A ball that holds the training rows.
struct Support {
  std::vector<double> center{};
  double radius = 0;
};

// The distance from `center` to the farthest row.
double farthest_distance(const RowSource& features, std::span<const double> center);

// Shrinks the probabilities of rows outside the ball towards uniform, by (radius / distance)^4.
// The `distances` from its centre are squared.
void shrink_outliers(const Support& support, std::span<const double> distances,
                     MatrixView<double> probabilities);

// Makes the probabilities of these rows uniform.
void flatten_rows(std::span<const Index> rows, MatrixView<double> probabilities);

}  // namespace ulmus
