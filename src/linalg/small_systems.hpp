// Forms and solves systems too small to repay a BLAS call.
#pragma once

#include <cstdint>
#include <span>

#include "linalg/blas.hpp"

namespace ulmus {

// The Gram matrix of a few of the `rows`.
void small_gram(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram);

// Replace b by L^-1 b and by L'^-1 b. L is the leading block of `lower` that fits b.
void solve_lower(In<double> lower, std::span<double> b);
void solve_lower_transposed(In<double> lower, std::span<double> b);

}  // namespace ulmus
