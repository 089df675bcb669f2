#include "linalg/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/kernels.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Highway's Exp wraps round far from 0, so the argument is clamped. Below -80 the result is 0.
template <class D, class V>
HWY_INLINE V safe_exp(D d, V x) {
  const V low = hn::Set(d, -80);
  return hn::IfThenZeroElse(hn::Lt(x, low), hn::Exp(d, hn::Min(hn::Max(x, low), hn::Set(d, 80))));
}

// row = function(row). The tail is padded, so that a value's result does not depend on its place.
template <class T, class Function>
HWY_INLINE void map(std::span<T> row, Function function) {
  const hn::ScalableTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t i = 0;
  for (; i + lanes <= row.size(); i += lanes) {
    hn::StoreU(function(d, hn::LoadU(d, &row[i])), d, &row[i]);
  }
  if (i == row.size()) return;
  std::array<T, hn::MaxLanes(hn::ScalableTag<T>())> tail{};
  std::copy(row.begin() + i, row.end(), tail.begin());
  hn::StoreU(function(d, hn::LoadU(d, tail.data())), d, tail.data());
  std::copy_n(tail.begin(), row.size() - i, row.begin() + i);
}

// The sum of a[i] b[i], or of (a[i] - b[i])^2.
template <bool difference, class T>
HWY_INLINE T inner(const T* a, const T* b, std::size_t count) {
  const hn::ScalableTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto add = [&](std::size_t i, auto total) HWY_ATTR {
    const auto x = hn::LoadU(d, a + i);
    const auto y = hn::LoadU(d, b + i);
    return difference ? hn::MulAdd(hn::Sub(x, y), hn::Sub(x, y), total) : hn::MulAdd(x, y, total);
  };
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    even = add(i, even);
    odd = add(i + lanes, odd);
  }
  if (i + lanes <= count) {
    even = add(i, even);
    i += lanes;
  }
  T total = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < count; ++i) total += difference ? (a[i] - b[i]) * (a[i] - b[i]) : a[i] * b[i];
  return total;
}

template <class T>
HWY_INLINE void add_scaled(T alpha, const T* x, T* y, std::size_t count) {
  const hn::ScalableTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto factor = hn::Set(d, alpha);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    hn::StoreU(hn::MulAdd(factor, hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, y + i);
  }
  for (; i < count; ++i) y[i] += alpha * x[i];
}

template <class T>
HWY_INLINE void softmax(std::span<T> row) {
  T top = row[0];
#pragma omp simd reduction(max : top)
  for (std::size_t i = 0; i < row.size(); ++i) top = row[i] > top ? row[i] : top;
  map(row, [top](auto d, auto z) HWY_ATTR { return safe_exp(d, hn::Sub(z, hn::Set(d, top))); });
  T total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < row.size(); ++i) total += row[i];
  const T factor = 1 / total;
  for (T& value : row) value *= factor;
}

template <class T>
HWY_INLINE void sine(std::span<T> row) {
  constexpr T highway_limit = 39'000;  // Beyond it, Highway's Sin is not accurate.
  if (std::ranges::all_of(row, [](T z) { return std::abs(z) < highway_limit; })) {
    map(row, [](auto d, auto z) HWY_ATTR { return hn::Sin(d, z); });
  } else {
    for (T& z : row) z = std::sin(z);
  }
}

template <class T>
HWY_INLINE void activate_row(Activation activation, const T* bias, std::span<T> row) {
  add_scaled(T{1}, bias, row.data(), row.size());
  switch (activation) {
    case Activation::sigmoid:
      return map(row, [](auto d, auto z) HWY_ATTR {
        return hn::Div(hn::Set(d, 1), hn::Add(hn::Set(d, 1), safe_exp(d, hn::Neg(z))));
      });
    case Activation::tanh:
      return map(row, [](auto d, auto z) HWY_ATTR { return hn::Tanh(d, z); });
    case Activation::relu:
      return map(row, [](auto d, auto z) HWY_ATTR { return hn::Max(z, hn::Zero(d)); });
    case Activation::sine:
      return sine(row);
    case Activation::rbf:
      return map(row, [](auto d, auto z) HWY_ATTR { return safe_exp(d, z); });
    case Activation::normalized_rbf:
      return softmax(row);
  }
}

// Highway exports plain functions only, so each type gets its own name.
void activate_f32(Activation g, const float* bias, std::span<float> row) {
  activate_row(g, bias, row);
}
void activate_f64(Activation g, const double* bias, std::span<double> row) {
  activate_row(g, bias, row);
}
float dot_f32(const float* a, const float* b, std::size_t n) { return inner<false>(a, b, n); }
double dot_f64(const double* a, const double* b, std::size_t n) { return inner<false>(a, b, n); }
float distance_f32(const float* a, const float* b, std::size_t n) { return inner<true>(a, b, n); }
double distance_f64(const double* a, const double* b, std::size_t n) {
  return inner<true>(a, b, n);
}
void axpy_f32(float alpha, const float* x, float* y, std::size_t n) { add_scaled(alpha, x, y, n); }
void axpy_f64(double alpha, const double* x, double* y, std::size_t n) {
  add_scaled(alpha, x, y, n);
}

std::size_t scan_above(std::span<const float> values, std::size_t i, float threshold) {
  const hn::ScalableTag<float> d;
  const auto limit = hn::Set(d, threshold);
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    const auto above = hn::Gt(hn::LoadU(d, &values[i]), limit);
    if (!hn::AllFalse(d, above)) return i + hn::FindFirstTrue(d, above);
  }
  while (i < values.size() && !(values[i] > threshold)) ++i;
  return i;
}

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

// A key's place is the number of smaller keys. For a short list, counting beats branching.
void sort_by_counting(std::span<std::uint64_t> keys) {
  constexpr std::size_t most = 192;
  if (keys.size() > most) {
    std::ranges::sort(keys);
    return;
  }
  const hn::CappedTag<std::uint64_t, 8> d;
  std::array<std::uint64_t, most + 8> copy;  // NOLINT(*-member-init): filled next.
  std::fill_n(std::ranges::copy(keys, copy.begin()).out, 8, UINT64_MAX);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto key = hn::Set(d, copy[k]);
    std::size_t place = 0;
    for (std::size_t i = 0; i < keys.size(); i += hn::Lanes(d)) {
      place += hn::CountTrue(d, hn::Lt(hn::LoadU(d, &copy[i]), key));
    }
    keys[place] = copy[k];
  }
}

void signed_roots(std::span<double> values) {
  map(values, [](auto /*d*/, auto x) HWY_ATTR { return hn::CopySign(hn::Sqrt(hn::Abs(x)), x); });
}

void rescale_values(const Rescaling& rescaling, std::span<double> row) {
  const double bound = rescaling.bound;
#pragma omp simd
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double fill = rescaling.fill[j];
    const double x =
        ((std::isnan(row[j]) ? fill : row[j]) - rescaling.offset[j]) * rescaling.factor[j];
    const double raised = x < -bound ? -bound : x;
    row[j] = raised > bound ? bound : raised;
  }
}

template <std::size_t most_lanes, class T>
HWY_INLINE void relax_in_strips(const Relaxation<T>& step) {
  const hn::CappedTag<T, most_lanes> d;
  constexpr Index ahead = 64;  // The rows of x lie all over memory, so they are fetched early.
  const auto [a, x, b, w, out, first, count] = step;
  for (Index i = first; i < first + count; ++i) {
    const Index end = a.row_starts[i + 1];
    for (Index j = 0; j < x.cols(); j += static_cast<Index>(hn::Lanes(d))) {
      auto even = b.rows() > 0 ? hn::LoadU(d, &b(i, j)) : hn::Zero(d);
      auto odd = hn::Zero(d);
      Index k = a.row_starts[i];
      for (; k + 1 < end; k += 2) {
        if (k + ahead + 1 < std::ssize(a.columns)) {
          hwy::Prefetch(&x(a.columns[k + ahead], j));
          hwy::Prefetch(&x(a.columns[k + ahead + 1], j));
        }
        even = hn::MulAdd(hn::Set(d, a.values[k]), hn::LoadU(d, &x(a.columns[k], j)), even);
        odd = hn::MulAdd(hn::Set(d, a.values[k + 1]), hn::LoadU(d, &x(a.columns[k + 1], j)), odd);
      }
      if (k < end) {
        even = hn::MulAdd(hn::Set(d, a.values[k]), hn::LoadU(d, &x(a.columns[k], j)), even);
      }
      const auto kept = hn::Mul(hn::Set(d, 1 - w), hn::LoadU(d, &out(i, j)));
      hn::StoreU(hn::MulAdd(hn::Set(d, w), hn::Add(even, odd), kept), d, &out(i, j));
    }
  }
}

template <class T>
HWY_INLINE void relax(const Relaxation<T>& step) {
  if (step.x.cols() == 4) return relax_in_strips<4>(step);
  if (step.x.cols() == 8) return relax_in_strips<8>(step);
  relax_in_strips<16>(step);
}
void relax_f32(const Relaxation<float>& step) { relax(step); }
void relax_f64(const Relaxation<double>& step) { relax(step); }

// Both substitutions take four rows at a time, which share their loads and need no tails.
using Quad = hn::CappedTag<double, 4>;

void substitute_forward(In<double> lower, std::span<double> b) {
  const Quad d;
  Index i = 0;
  for (; i + 4 <= std::ssize(b); i += 4) {
    hn::Vec<Quad> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (Index j = 0; j < i; j += static_cast<Index>(hn::Lanes(d))) {
      const auto known = hn::LoadU(d, &b[j]);
      for (Index r = 0; r < 4; ++r)
        sums[r] = hn::MulAdd(hn::LoadU(d, &lower(i + r, j)), known, sums[r]);
    }
    std::array<double, 4> x{};
#pragma GCC unroll 4
    for (Index r = 0; r < 4; ++r) {
      double rest = b[i + r] - hn::GetLane(hn::SumOfLanes(d, sums[r]));
      for (Index k = 0; k < r; ++k) rest -= lower(i + r, i + k) * x[k];
      x[r] = rest * (1 / lower(i + r, i + r));
    }
    hwy::CopyBytes<sizeof x>(x.data(), &b[i]);
  }
  for (; i < std::ssize(b); ++i) {
    b[i] = (b[i] - inner<false>(&lower(i, 0), b.data(), i)) * (1 / lower(i, i));
  }
}

void substitute_back(In<double> lower, std::span<double> b) {
  const Quad d;
  Index end = std::ssize(b);
  for (; end % 4 != 0; --end) {
    const Index i = end - 1;
    b[i] *= 1 / lower(i, i);
    add_scaled(-b[i], &lower(i, 0), b.data(), i);
  }
  for (Index i = end - 4; i >= 0; i -= 4) {
    std::array<double, 4> x{};
#pragma GCC unroll 4
    for (Index r = 3; r >= 0; --r) {
      double rest = b[i + r];
      for (Index k = 3; k > r; --k) rest -= lower(i + k, i + r) * x[k];
      b[i + r] = x[r] = rest * (1 / lower(i + r, i + r));
    }
    for (Index j = i; j > 0;) {
      j -= static_cast<Index>(hn::Lanes(d));
      auto rest = hn::LoadU(d, &b[j]);
      for (Index r = 3; r >= 0; --r)
        rest = hn::NegMulAdd(hn::Set(d, x[r]), hn::LoadU(d, &lower(i + r, j)), rest);
      hn::StoreU(rest, d, &b[j]);
    }
  }
}

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulmus {

HWY_EXPORT(activate_f32);
HWY_EXPORT(activate_f64);
HWY_EXPORT(dot_f32);
HWY_EXPORT(dot_f64);
HWY_EXPORT(distance_f32);
HWY_EXPORT(distance_f64);
HWY_EXPORT(axpy_f32);
HWY_EXPORT(axpy_f64);
HWY_EXPORT(scan_above);
HWY_EXPORT(gram_in_blocks);
HWY_EXPORT(sort_by_counting);
HWY_EXPORT(signed_roots);
HWY_EXPORT(rescale_values);
HWY_EXPORT(relax_f32);
HWY_EXPORT(relax_f64);
HWY_EXPORT(substitute_forward);
HWY_EXPORT(substitute_back);

template <class T>
void activate(Activation activation, Values<T> bias, Slots<T> row) {
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(activate_f32)(activation, bias.data(), row);
  } else {
    HWY_DYNAMIC_DISPATCH(activate_f64)(activation, bias.data(), row);
  }
}

template <class T>
T dot(Values<T> a, Values<T> b) {
  if constexpr (std::is_same_v<T, float>) {
    return HWY_DYNAMIC_DISPATCH(dot_f32)(a.data(), b.data(), a.size());
  } else {
    return HWY_DYNAMIC_DISPATCH(dot_f64)(a.data(), b.data(), a.size());
  }
}

template <class T>
T squared_distance(Values<T> a, Values<T> b) {
  if constexpr (std::is_same_v<T, float>) {
    return HWY_DYNAMIC_DISPATCH(distance_f32)(a.data(), b.data(), a.size());
  } else {
    return HWY_DYNAMIC_DISPATCH(distance_f64)(a.data(), b.data(), a.size());
  }
}

template <class T>
void axpy(double alpha, Values<T> x, Slots<T> y) {
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(axpy_f32)(static_cast<T>(alpha), x.data(), y.data(), x.size());
  } else {
    HWY_DYNAMIC_DISPATCH(axpy_f64)(alpha, x.data(), y.data(), x.size());
  }
}

Index find_above(std::span<const float> values, Index first, float threshold) {
  return static_cast<Index>(HWY_DYNAMIC_DISPATCH(scan_above)(values, first, threshold));
}

void small_gram(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram) {
  HWY_DYNAMIC_DISPATCH(gram_in_blocks)(rows, chosen, gram);
}

void sort_distinct(std::span<std::uint64_t> keys) { HWY_DYNAMIC_DISPATCH(sort_by_counting)(keys); }

void take_roots(std::span<double> values) { HWY_DYNAMIC_DISPATCH(signed_roots)(values); }

void rescale_row(const Rescaling& rescaling, std::span<double> row) {
  HWY_DYNAMIC_DISPATCH(rescale_values)(rescaling, row);
}

template <class T>
void relax_rows(const Relaxation<T>& step) {
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(relax_f32)(step);
  } else {
    HWY_DYNAMIC_DISPATCH(relax_f64)(step);
  }
}

void solve_lower(In<double> lower, std::span<double> b) {
  HWY_DYNAMIC_DISPATCH(substitute_forward)(lower, b);
}

void solve_lower_transposed(In<double> lower, std::span<double> b) {
  HWY_DYNAMIC_DISPATCH(substitute_back)(lower, b);
}

template void activate<float>(Activation, Values<float>, Slots<float>);
template void activate<double>(Activation, Values<double>, Slots<double>);
template void relax_rows(const Relaxation<float>&);
template void relax_rows(const Relaxation<double>&);
template float dot<float>(Values<float>, Values<float>);
template double dot<double>(Values<double>, Values<double>);
template float squared_distance<float>(Values<float>, Values<float>);
template double squared_distance<double>(Values<double>, Values<double>);
template void axpy<float>(double, Values<float>, Slots<float>);
template void axpy<double>(double, Values<double>, Slots<double>);

}  // namespace ulmus
#endif
