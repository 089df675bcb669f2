#include "linalg/small_systems.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arrays.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/small_systems.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A block of products stays in registers, and the rows are read where they lie.
void gram_in_blocks(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram) {
  const hn::ScalableTag<float> d;
  const auto lanes = static_cast<Index>(hn::Lanes(d));
  const Index last = std::ssize(chosen) - 1;
  const Index whole = rows.cols() / lanes * lanes;
  constexpr Index width = HWY_TARGET == HWY_AVX3 ? 4 : 3;
  constexpr Index n_sums = 4 * width;
  for (Index i = 0; i <= last; i += 4) {
    for (Index j = 0; j <= std::min(i + 3, last); j += width) {
      std::array<const float*, 4> a{};
      std::array<const float*, width> b{};
      for (Index k = 0; k < 4; ++k) a[k] = &rows(chosen[std::min(i + k, last)], 0);
      for (Index k = 0; k < width; ++k) b[k] = &rows(chosen[std::min(j + k, last)], 0);
      hn::Vec<decltype(d)> sums[n_sums];
      for (auto& sum : sums) sum = hn::Zero(d);
      for (Index c = 0; c < whole; c += lanes) {
#pragma GCC unroll 16
        for (Index k = 0; k < n_sums; ++k) {
          sums[k] =
              hn::MulAdd(hn::LoadU(d, a[k / width] + c), hn::LoadU(d, b[k % width] + c), sums[k]);
        }
      }
#pragma GCC unroll 16
      for (Index k = 0; k < n_sums; ++k) {
        float total = hn::GetLane(hn::SumOfLanes(d, sums[k]));
        for (Index c = whole; c < rows.cols(); ++c) total += a[k / width][c] * b[k % width][c];
        const Index row = std::min(i + k / width, last);
        const Index column = std::min(j + k % width, last);
        gram(row, column) = gram(column, row) = total;
      }
    }
  }
}

// The next two functions take four rows at a time, which share their loads.
using Quad = hn::CappedTag<double, 4>;

// The products of four rows with x, whose length is a multiple of four.
HWY_INLINE std::array<double, 4> four_products(const std::array<const double*, 4>& rows,
                                               const double* x, Index length) {
  const Quad d;
  hn::Vec<Quad> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (Index j = 0; j < length; j += static_cast<Index>(hn::Lanes(d))) {
    const auto part = hn::LoadU(d, x + j);
    for (Index r = 0; r < 4; ++r) sums[r] = hn::MulAdd(hn::LoadU(d, rows[r] + j), part, sums[r]);
  }
  std::array<double, 4> products{};
  for (Index r = 0; r < 4; ++r) products[r] = hn::GetLane(hn::SumOfLanes(d, sums[r]));
  return products;
}

void subtract_rows(In<double> a, std::span<const double> x, std::span<double> y) {
  const Index whole = a.cols() / 4 * 4;
  for (Index i = 0; i < a.rows(); i += 4) {
    std::array<const double*, 4> rows{};
    for (Index r = 0; r < 4; ++r) rows[r] = &a(std::min(i + r, a.rows() - 1), 0);
    std::array<double, 4> products = four_products(rows, x.data(), whole);
    for (Index j = whole; j < a.cols(); ++j) {
      for (Index r = 0; r < 4; ++r) products[r] += rows[r][j] * x[j];
    }
    for (Index r = 0; r < 4; ++r) {
      if (i + r < a.rows()) y[i + r] -= products[r];
    }
  }
}

void subtract_chosen(In<double> a, std::span<const Index> rows, std::span<const double> x,
                     std::span<double> y) {
  const hn::CappedTag<double, 4> d;
  const auto lanes = static_cast<Index>(hn::Lanes(d));
  Index j = 0;
  for (; j + lanes <= a.cols(); j += lanes) {
    auto rest = hn::LoadU(d, &y[j]);
    for (std::size_t k = 0; k < rows.size(); ++k)
      rest = hn::NegMulAdd(hn::Set(d, x[k]), hn::LoadU(d, &a(rows[k], j)), rest);
    hn::StoreU(rest, d, &y[j]);
  }
  for (; j < a.cols(); ++j) {
    double rest = y[j];
    for (std::size_t k = 0; k < rows.size(); ++k) rest -= x[k] * a(rows[k], j);
    y[j] = rest;
  }
}

// out += M'M x, in one pass over M. Returns |M x|^2.
double apply_factor(In<double> factor, std::span<const double> x, std::span<double> out) {
  const Quad d;
  double squares = 0;
  for (Index i = 0; i < std::ssize(x); i += 4) {
    const std::array rows{&factor(i, 0), &factor(i + 1, 0), &factor(i + 2, 0), &factor(i + 3, 0)};
    const std::array<double, 4> p = four_products(rows, x.data(), i + 4);
    squares += p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + p[3] * p[3];
    double* const to = out.data();
    for (Index j = 0; j < i + 4; j += static_cast<Index>(hn::Lanes(d))) {
      auto sum = hn::LoadU(d, to + j);
      for (Index r = 0; r < 4; ++r)
        sum = hn::MulAdd(hn::Set(d, p[r]), hn::LoadU(d, rows[r] + j), sum);
      hn::StoreU(sum, d, to + j);
    }
  }
  return squares;
}

// Givens rotations sweep the column into one row, which is carried down and then dropped.
void rotate_out(Out<double> factor, Index column, std::span<double> carried) {
  const Index size = factor.rows();
  double* const carry = carried.data();
  std::copy_n(&factor(column, 0), column, carry);
  std::fill(carry + column, carry + size, 0);
  double length = factor(column, column);
  double squares = length * length;
  for (Index i = column + 1; i < size; ++i) {
    const double* const from = &factor(i, 0);
    double* const to = &factor(i - 1, 0);
    squares += from[column] * from[column];
    const double longer = std::sqrt(squares);
    const double cosine = length / longer;
    const double sine = from[column] / longer;
    length = longer;
#pragma omp simd
    for (Index j = 0; j < i; ++j) {
      const double before = from[j];
      const double after = from[j + 1];
      const double value = j < column ? before : after;
      to[j] = cosine * value - sine * carry[j];
      carry[j] = cosine * carry[j] + sine * value;
    }
  }
  std::fill_n(&factor(size - 1, 0), size, 0);
}

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulmus {

HWY_EXPORT(gram_in_blocks);
HWY_EXPORT(subtract_rows);
HWY_EXPORT(subtract_chosen);
HWY_EXPORT(apply_factor);
HWY_EXPORT(rotate_out);

void small_gram(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram) {
  HWY_DYNAMIC_DISPATCH(gram_in_blocks)(rows, chosen, gram);
}

void subtract_product(In<double> a, std::span<const double> x, std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(subtract_rows)(a, x, y);
}

void subtract_combination(In<double> a, std::span<const Index> rows, std::span<const double> x,
                          std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(subtract_chosen)(a, rows, x, y);
}

double GramInverse::project(std::span<const double> products) {
  const Index padded = 4 * divided_up(size_, 4);
  products_.assign(products.begin(), products.end());
  products_.resize(padded);
  projection_.assign(padded, 0);
  return HWY_DYNAMIC_DISPATCH(apply_factor)(factor_, products_, projection_);
}

void GramInverse::append(double squared_distance) {
  if (size_ == factor_.rows()) {
    const Index capacity = size_ + size_ / 8 * 4 + 28;
    Matrix<double> larger(capacity, capacity);
    copy_into(factor_.view(), larger.view());
    factor_ = std::move(larger);
  }
  const double scale = 1 / std::sqrt(squared_distance);
  for (Index k = 0; k < size_; ++k) factor_(size_, k) = -scale * projection_[k];
  factor_(size_, size_) = scale;
  ++size_;
}

void GramInverse::remove(Index position) {
  products_.resize(size_);
  HWY_DYNAMIC_DISPATCH(rotate_out)(factor_.view().row_range(0, size_), position, products_);
  --size_;
}

}  // namespace ulmus
#endif
