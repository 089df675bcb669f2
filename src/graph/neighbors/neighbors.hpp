#pragma once

#include <span>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// Each row's nearest other rows, nearest first.
struct Neighbors {
  Matrix<std::int32_t> indices;
  Matrix<double> squared_distances;

  Index rows() const { return indices.rows(); }
  Index count() const { return indices.cols(); }
};

// The min(count, rows - 1) nearest by Euclidean distance, from blocked products: n^2 d operations,
// but nothing of size n x n. Wide rows are compared in 16 bits, with a few spare candidates, and
// again in float32 if those cannot prove the result.
Neighbors nearest_neighbors(const Context& context, const RowSource& source, Index count);

// Most of each row's `count` nearest, with their exact distances, for dense rows. The rows are
// dealt into cells around centres, and each is compared only with the cells of its nearest centres.
// A few thousand comparisons a row make the cost nearly linear.
Neighbors approximate_neighbors(const Context& context, const RowSource& source, Index count);

// The Gram matrix of the differences between `others` and row `center`.
Matrix<float> local_gram(const RowSource& source, Index center,
                         std::span<const std::int32_t> others);

}  // namespace ulmus
