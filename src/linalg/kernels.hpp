// Vector kernels, for float and double. Highway picks the instruction set at run time.
#pragma once

#include <span>
#include <vector>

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

std::vector<std::int32_t> positions_above(std::span<const float> values, float threshold);

// Sets tops[k] to the largest of the values at k, k + size, k + 2 size and so on. There must be at
// least as many values as tops.
void strided_maxima(std::span<const float> values, std::span<float> tops);

void copy_magnitudes(std::span<const float> values, std::span<float> out);

// Sorts keys that all differ.
void sort_distinct(std::span<std::uint64_t> keys);

// Replaces each x by exp(x). None may be far above 0.
void take_exponentials(std::span<double> values);

// Replaces each product x.y by (1 + r) exp(-r), where r = |x - y|, given their squared norms.
void products_to_matern(double norm, std::span<const double> norms, std::span<double> row);

// There must be at least one value.
double largest_of(std::span<const double> values);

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

}  // namespace ulmus
