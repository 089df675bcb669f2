// Vector kernels, for float and double. Highway picks the instruction set at run time.
#pragma once

#include <span>

#include "linalg/blas.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

template <class T>
using Values = std::type_identity_t<std::span<const T>>;
template <class T>
using Slots = std::type_identity_t<std::span<T>>;

// Replaces each z by g(z + bias). For rbf, g is exp; for normalized_rbf, the softmax over `row`.
template <class T>
void activate(Activation activation, Values<T> bias, Slots<T> row);

template <class T>
T dot(Values<T> a, Values<T> b);

template <class T>
T squared_norm(Values<T> a) {
  return dot<T>(a, a);
}

template <class T>
T squared_distance(Values<T> a, Values<T> b);

// y += alpha x.
template <class T>
void axpy(double alpha, Values<T> x, Slots<T> y);

// The first position from `first` on whose value exceeds `threshold`; the size if there is none.
Index find_above(std::span<const float> values, Index first, float threshold);

// The Gram matrix of a few of the `rows`.
void small_gram(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram);

// Sorts keys that all differ.
void sort_distinct(std::span<std::uint64_t> keys);

// Replaces each x by sign(x) sqrt(|x|).
void take_roots(std::span<double> values);

// A row's values, and what to do with each: x becomes (x - offset) factor within +-bound, where NaN
// stands for x = fill.
struct Rescaling {
  std::span<const double> fill;
  std::span<const double> offset;
  std::span<const double> factor;
  double bound;
};
void rescale_row(const Rescaling& rescaling, std::span<double> row);

// out = w (a x + b) + (1 - w) out, on `count` rows from `first`. A `b` with no rows stands for
// zeros. The dense matrices have 4 or 8 columns, or a multiple of 16.
template <class T>
struct Relaxation {
  SparseView<T> a;
  MatrixView<const T> x;
  MatrixView<const T> b;
  T w;
  MatrixView<T> out;
  Index first;
  Index count;
};
template <class T>
void relax_rows(const Relaxation<T>& step);

// Replace b by L^-1 b and by L'^-1 b. L is the leading block of `lower` that fits b.
void solve_lower(In<double> lower, std::span<double> b);
void solve_lower_transposed(In<double> lower, std::span<double> b);

}  // namespace ulmus
