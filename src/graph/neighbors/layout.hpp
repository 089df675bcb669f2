#pragma once

#include <cstdint>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// Rows x 2: positions that keep neighbours together. As in LargeVis (Tang et al. 2016) and UMAP,
// stochastic steps raise 1 / (1 + d^2) for neighbours, and lower it for random pairs.
Matrix<double> plane_layout(const Context& context, const RowSource& points, std::uint64_t seed);

// Lays out any number of rows: a sample goes first, and the others lie beside their nearest.
Matrix<double> sampled_layout(const Context& context, const Matrix<float>& points,
                              std::uint64_t seed);

}  // namespace ulmus
