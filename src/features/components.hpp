#pragma once

#include <span>
#include <vector>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// x becomes x directions - offset.
struct Projection {
  Matrix<float> directions;  // Features x components.
  std::vector<double> offset;
};

// The leading principal components, by subspace iteration (Halko, Martinsson and Tropp 2011) on a
// sample of the rows. It forms the covariance matrix only for many dense rows, so wide and sparse
// ones stay cheap.
Projection fit_components(const Context& context, const RowSource& source,
                          std::span<const double> weights, Index count, std::uint64_t seed);

// Projects every row. T is the precision of the product.
template <class T>
Matrix<double> project(const Projection& projection, const RowSource& source);

}  // namespace ulmus
