// Small operations on vectors and matrices that need no BLAS.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr double square(double value) { return value * value; }

constexpr Index divided_up(Index total, Index part) { return (total + part - 1) / part; }

// numerator / denominator of two counts; 0 if there is nothing to divide by.
inline double ratio(Index numerator, Index denominator) {
  return denominator == 0 ? 0 : static_cast<double>(numerator) / static_cast<double>(denominator);
}

// 0, 1, ..., count - 1.
template <class T = Index>
std::vector<T> all_indices(Index count) {
  std::vector<T> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// Those of them for which `holds` is true.
template <class Predicate>
std::vector<Index> indices_where(Index count, Predicate holds) {
  std::vector<Index> indices = all_indices(count);
  std::erase_if(indices, [&](Index i) { return !holds(i); });
  return indices;
}

// The `function`, or the member, of each value.
template <class Range, class Function>
auto transformed(const Range& values, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *values.begin()))>> results;
  results.reserve(values.size());
  for (const auto& value : values) results.push_back(std::invoke(function, value));
  return results;
}

// The positions of the values, from the largest down. Equal ones keep their order.
template <class Range>
std::vector<Index> largest_first(const Range& values) {
  std::vector<Index> order = all_indices(std::ssize(values));
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return values[k]; });
  return order;
}

template <class Range>
Index argmax(const Range& values) {
  return std::max_element(values.begin(), values.end()) - values.begin();
}

template <class Range>
double sum(const Range& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// Of two ranges of one length.
template <class Range>
Index count_differences(const Range& a, const Range& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), Index{0}, std::plus(),
                               std::not_equal_to());
}

template <class Range>
bool all_finite(const Range& values) {
  return std::all_of(values.begin(), values.end(), [](auto v) { return std::isfinite(v); });
}

// The value that `share` of the others lie below; 0 for no values.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// The median of the positive values, or 1 if there are none: a width that is safe to divide by.
inline double positive_median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  return values.empty() ? 1 : quantile(std::move(values), 0.5);
}

template <class T>
std::vector<T> take(const std::vector<T>& values, std::span<const Index> indices) {
  std::vector<T> taken;
  taken.reserve(indices.size());
  for (const Index i : indices) taken.push_back(values[i]);
  return taken;
}

template <class T>
Matrix<T> take(const Matrix<T>& matrix, std::span<const Index> rows) {
  Matrix<T> taken(std::ssize(rows), matrix.cols());
  for (Index i = 0; i < taken.rows(); ++i) {
    std::ranges::copy(matrix.row(rows[i]), taken.row(i).begin());
  }
  return taken;
}

// The reverse of take(): row i of `from` replaces row rows[i] of `to`.
template <class T>
void put_rows(const Matrix<T>& from, std::span<const Index> rows, Matrix<T>& to) {
  for (Index i = 0; i < from.rows(); ++i) std::ranges::copy(from.row(i), to.row(rows[i]).begin());
}

// The members of `all` that are not in `part`. Both are in rising order.
inline std::vector<Index> without(const std::vector<Index>& all, const std::vector<Index>& part) {
  std::vector<Index> rest;
  std::ranges::set_difference(all, part, std::back_inserter(rest));
  return rest;
}

// Empty `weights` stand for ones.
inline double weight_of(std::span<const double> weights, Index row) {
  return weights.empty() ? 1 : weights[row];
}

inline std::vector<double> weights_of(std::span<const double> weights,
                                      std::span<const Index> rows) {
  return transformed(rows, [&](Index row) { return weight_of(weights, row); });
}

inline void scale_by(double factor, std::span<double> values) {
  for (double& value : values) value *= factor;
}

// Subtracts the mean.
inline void center(std::span<double> values) {
  const double mean = sum(values) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

inline double trace(const Matrix<double>& matrix) {
  double total = 0;
  for (Index i = 0; i < matrix.rows(); ++i) total += matrix(i, i);
  return total;
}

// Copies between views of one shape, converting the elements.
template <class From, class To>
void copy_into(MatrixView<From> from, MatrixView<To> to) {
  for (Index i = 0; i < from.rows(); ++i) std::ranges::copy(from.row(i), to.row(i).begin());
}

// Adds `rows` below those of `to`, which may have none.
inline void append_rows(MatrixView<const double> rows, Matrix<double>& to) {
  if (rows.rows() == 0) return;
  const Index first = to.rows();
  to.reshape(first + rows.rows(), rows.cols());
  copy_into(rows, to.view().row_range(first, rows.rows()));
}

template <class To, class From>
Matrix<To> converted(MatrixView<From> from) {
  Matrix<To> to(from.rows(), from.cols());
  copy_into(from, to.view());
  return to;
}

template <class To, class From>
Matrix<To> transposed(MatrixView<From> from) {
  constexpr Index block = 32;  // Keeps both sides' cache lines in use.
  Matrix<To> to(from.cols(), from.rows());
  for (Index first = 0; first < from.rows(); first += block) {
    const Index end = std::min(from.rows(), first + block);
    for (Index j = 0; j < from.cols(); ++j) {
      for (Index i = first; i < end; ++i) to(j, i) = static_cast<To>(from(i, j));
    }
  }
  return to;
}

}  // namespace ulmus
