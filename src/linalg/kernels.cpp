#include "linalg/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/kernels.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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
  constexpr T highway_limit = 39'000;  // Beyond this angle, Highway's Sin is not accurate.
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

// Few are above, so a word of flags for 64 values spares most of the branches.
void list_above(std::span<const float> values, float threshold, std::vector<std::int32_t>& out) {
  const hn::CappedTag<float, 16> d;
  constexpr std::size_t lanes = hn::MaxLanes(hn::CappedTag<float, 16>());
  std::size_t i = 0;
  for (; i + 64 <= values.size(); i += 64) {
    std::uint64_t flags = 0;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 64; k += lanes) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, &values[i + k]), hn::Set(d, threshold)),
                        bytes.data());
      flags |= std::bit_cast<std::uint64_t>(bytes) << k;
    }
    for (; flags != 0; flags &= flags - 1) {
      out.push_back(static_cast<std::int32_t>(i) + std::countr_zero(flags));
    }
  }
  for (; i < values.size(); ++i) {
    if (values[i] > threshold) out.push_back(static_cast<std::int32_t>(i));
  }
}

void fold_maxima(std::span<const float> values, std::span<float> tops) {
  std::ranges::copy(values.first(tops.size()), tops.begin());
  for (std::size_t first = tops.size(); first < values.size(); first += tops.size()) {
    const float* const from = &values[first];
    const std::size_t length = std::min(tops.size(), values.size() - first);
#pragma omp simd
    for (std::size_t k = 0; k < length; ++k) tops[k] = from[k] > tops[k] ? from[k] : tops[k];
  }
}

void magnitudes(std::span<const float> values, std::span<float> out) {
#pragma omp simd
  for (std::size_t k = 0; k < values.size(); ++k) out[k] = std::abs(values[k]);
}

// A key's place is the number of smaller keys. For a short list, counting beats branching. Only
// their high halves are compared, which seldom tie.
void sort_by_counting(std::span<std::uint64_t> keys) {
  constexpr std::size_t max_counted = 192;
  const std::size_t n = keys.size();
  if (n > max_counted) {
    std::ranges::sort(keys);
    return;
  }
  const hn::CappedTag<std::int32_t, 16> d;
  const std::size_t lanes = hn::Lanes(d);
  // NOLINTBEGIN(*-member-init): filled next.
  std::array<std::uint64_t, max_counted> copy;
  std::array<std::int32_t, max_counted + 32> highs;
  std::array<std::int32_t, max_counted + 32> places;
  // NOLINTEND(*-member-init)
  for (std::size_t k = 0; k < n; ++k) {
    copy[k] = keys[k];
    highs[k] = static_cast<std::int32_t>(keys[k] >> 32U ^ 0x80000000U);
  }
  std::fill_n(&highs[n], 32, 0);
  for (std::size_t i = 0; i < n; i += 2 * lanes) {
    const auto left = hn::LoadU(d, &highs[i]);
    const auto right = hn::LoadU(d, &highs[i + lanes]);
    auto below_left = hn::Zero(d);
    auto below_right = hn::Zero(d);
    for (std::size_t k = 0; k < n; ++k) {
      const auto high = hn::Set(d, highs[k]);
      below_left = hn::Sub(below_left, hn::VecFromMask(d, hn::Lt(high, left)));
      below_right = hn::Sub(below_right, hn::VecFromMask(d, hn::Lt(high, right)));
    }
    hn::StoreU(below_left, d, &places[i]);
    hn::StoreU(below_right, d, &places[i + lanes]);
  }
  if (2 * static_cast<std::size_t>(std::reduce(&places[0], &places[n])) + n < n * n) {
    std::ranges::sort(keys);
    return;
  }
  for (std::size_t k = 0; k < n; ++k) keys[places[k]] = copy[k];
}

void exponentials(std::span<double> values) {
  map(values, [](auto d, auto x) HWY_ATTR {
    const auto low = hn::Set(d, -700);
    return hn::IfThenZeroElse(hn::Lt(x, low), hn::Exp(d, hn::Max(low, x)));
  });
}

void materns(double norm, std::span<const double> norms, std::span<double> row) {
#pragma omp simd
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = norm + norms[j] - 2 * row[j];
  map(row, [](auto d, auto squares) HWY_ATTR {
    const auto r = hn::Sqrt(hn::Abs(squares));  // Rounding can leave a square below 0.
    return hn::Mul(hn::Add(hn::Set(d, 1), r), safe_exp(d, hn::Neg(r)));
  });
}

double maximum(std::span<const double> values) {
  const hn::ScalableTag<double> d;
  auto tops = hn::Set(d, values[0]);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d))
    tops = hn::Max(tops, hn::LoadU(d, &values[i]));
  double top = hn::GetLane(hn::MaxOfLanes(d, tops));
  for (; i < values.size(); ++i) top = std::max(top, values[i]);
  return top;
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
HWY_EXPORT(list_above);
HWY_EXPORT(fold_maxima);
HWY_EXPORT(magnitudes);
HWY_EXPORT(sort_by_counting);
HWY_EXPORT(exponentials);
HWY_EXPORT(materns);
HWY_EXPORT(maximum);
HWY_EXPORT(signed_roots);
HWY_EXPORT(rescale_values);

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

std::vector<std::int32_t> positions_above(std::span<const float> values, float threshold) {
  std::vector<std::int32_t> positions;
  positions.reserve(256);
  HWY_DYNAMIC_DISPATCH(list_above)(values, threshold, positions);
  return positions;
}

void strided_maxima(std::span<const float> values, std::span<float> tops) {
  HWY_DYNAMIC_DISPATCH(fold_maxima)(values, tops);
}

void copy_magnitudes(std::span<const float> values, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(magnitudes)(values, out);
}

void sort_distinct(std::span<std::uint64_t> keys) { HWY_DYNAMIC_DISPATCH(sort_by_counting)(keys); }

void take_exponentials(std::span<double> values) { HWY_DYNAMIC_DISPATCH(exponentials)(values); }

void products_to_matern(double norm, std::span<const double> norms, std::span<double> row) {
  HWY_DYNAMIC_DISPATCH(materns)(norm, norms, row);
}

double largest_of(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(maximum)(values); }

void take_roots(std::span<double> values) { HWY_DYNAMIC_DISPATCH(signed_roots)(values); }

void rescale_row(const Rescaling& rescaling, std::span<double> row) {
  HWY_DYNAMIC_DISPATCH(rescale_values)(rescaling, row);
}

template void activate<float>(Activation, Values<float>, Slots<float>);
template void activate<double>(Activation, Values<double>, Slots<double>);
template float dot<float>(Values<float>, Values<float>);
template double dot<double>(Values<double>, Values<double>);
template float squared_distance<float>(Values<float>, Values<float>);
template double squared_distance<double>(Values<double>, Values<double>);
template void axpy<float>(double, Values<float>, Slots<float>);
template void axpy<double>(double, Values<double>, Slots<double>);

}  // namespace ulmus
#endif
