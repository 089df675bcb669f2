#include "linalg/panels.hpp"

#include <algorithm>
#include <cmath>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/panels.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using PanelRow = std::array<float, panel_width>;

// Adding 1.5 * 2^23 leaves the nearest whole number in a float's low bits.
HWY_INLINE std::uint32_t low_bits(float value) {
  const float shifted = value + 12'582'912.0F;
  std::uint32_t bits = 0;
  hwy::CopyBytes<4>(&shifted, &bits);
  return bits & 0xFFFFU;
}

void round_run(MatrixView<const float> columns, std::span<PanelPairs> pairs,
               std::span<double> units) {
  // Rounding adds at most 8 to a run's length, which must stay below 2^15.5.
  constexpr double longest = 46'300;
  alignas(64) std::array<PanelRow, longest_run> rows;  // NOLINT(*-member-init): filled next.
  PanelRow peaks{};
  std::array<double, panel_width> squares{};
  for (Index i = 0; i < 2 * std::ssize(pairs); ++i) {
    const Index width = i < columns.rows() ? columns.cols() : 0;
    const float* const from = width > 0 ? &columns(i, 0) : nullptr;
    if (width == panel_width) {
      hwy::CopyBytes<sizeof(PanelRow)>(from, rows[i].data());
    } else {
      for (Index j = 0; j < panel_width; ++j) rows[i][j] = j < width ? from[j] : 0;
    }
#pragma omp simd
    for (Index j = 0; j < panel_width; ++j) {
      const float size = std::abs(rows[i][j]);
      peaks[j] = size > peaks[j] ? size : peaks[j];
      squares[j] += static_cast<double>(size) * size;
    }
  }
  // The largest element becomes a whole number, so that a vector of ones, or of signs, is exact.
  PanelRow factors{};
  for (Index j = 0; j < panel_width; ++j) {
    units[j] = 0 * squares[j];
    if (!(peaks[j] > 1e-30F && std::isfinite(squares[j]))) continue;
    const double top = std::min(std::floor(longest * peaks[j] / std::sqrt(squares[j])), 32'767.0);
    factors[j] = static_cast<float>(top / peaks[j]);
    units[j] = peaks[j] / top;
  }
  for (std::size_t p = 0; p < pairs.size(); ++p) {
#pragma omp simd
    for (Index j = 0; j < panel_width; ++j) {
      pairs[p].values[j] = static_cast<std::int32_t>(
          low_bits(rows[2 * p][j] * factors[j]) | low_bits(rows[2 * p + 1][j] * factors[j]) << 16U);
    }
  }
}

struct alignas(64) WholeBlock {
  std::array<std::array<std::int32_t, panel_width>, panel_width> values;
};

using Words = hn::CappedTag<std::int32_t, panel_width / 2>;
using WordVector = hn::Vec<Words>;

// sum += the products of the low halves and of the high halves. Highway has no name for `fused`,
// AVX-512's VNNI, which does it in one instruction.
template <bool fused>
HWY_INLINE void add_pairs(WordVector a, WordVector b, WordVector& sum) {
#if HWY_TARGET == HWY_SCALAR
  const auto low = [](WordVector v) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(v)); };
  sum = sum + low(a) * low(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#else
#if HWY_TARGET == HWY_AVX3
  if constexpr (fused) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return;
  }
#endif
  const hn::Repartition<std::int16_t, Words> halves;
  WordVector odd = hn::Zero(Words());
  const WordVector even = hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(halves, a),
                                                        hn::BitCast(halves, b), odd, odd);
  sum = hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
#endif
}

// Keeps the sums of `height` vectors of a, from `first`, by two registers of b, in registers.
template <bool fused, Index height>
HWY_INLINE void strip_products(std::span<const PanelPairs> a, std::span<const PanelPairs> b,
                               Index first, WholeBlock& block) {
  const Words d;
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(Words()));
  for (Index j = 0; j < panel_width; j += 2 * lanes) {
    WordVector left[height];
    WordVector right[height];
    for (Index r = 0; r < height; ++r) left[r] = right[r] = hn::Zero(d);
    const PanelPairs* from_b = b.data();
    for (const PanelPairs& from_a : a) {
      const WordVector b_left = hn::Load(d, &from_b->values[j]);
      const WordVector b_right = hn::Load(d, &from_b->values[j + lanes]);
      ++from_b;
#pragma GCC unroll 8
      for (Index r = 0; r < height; ++r) {
        const WordVector pair = hn::Set(d, from_a.values[first + r]);
        add_pairs<fused>(pair, b_left, left[r]);
        add_pairs<fused>(pair, b_right, right[r]);
      }
    }
#pragma GCC unroll 8
    for (Index r = 0; r < height; ++r) {
      hn::Store(left[r], d, &block.values[first + r][j]);
      hn::Store(right[r], d, &block.values[first + r][j + lanes]);
    }
  }
}

template <bool fused>
HWY_NOINLINE void whole_products(std::span<const PanelPairs> a, std::span<const PanelPairs> b,
                                 WholeBlock& block) {
  // Strips are as tall as 32 registers allow, or 16.
  if constexpr (HWY_TARGET == HWY_AVX3) {
    for (const Index first : {0, 8, 16, 24}) strip_products<fused, 8>(a, b, first, block);
  } else {
    for (const Index first : {0, 6, 12, 18}) strip_products<fused, 6>(a, b, first, block);
    for (const Index first : {24, 28}) strip_products<fused, 4>(a, b, first, block);
  }
}

template <class T>
HWY_INLINE void multiply_runs(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<T> out) {
  for (Index i = 0; i < out.rows(); ++i) {
    for (Index j = 0; j < out.cols(); j += 64 / sizeof(T)) hwy::Prefetch(&out(i, j));
  }
  WholeBlock whole;  // NOLINT(*-member-init): filled next.
#if HWY_TARGET == HWY_AVX3
  const bool fused = __builtin_cpu_supports("avx512vnni");
  (fused ? whole_products<true> : whole_products<false>)(a.pairs, b.pairs, whole);
#else
  whole_products<false>(a.pairs, b.pairs, whole);
#endif
  std::array<T, panel_width> units{};
  for (Index j = 0; j < panel_width; ++j) units[j] = static_cast<T>(b.units[j]);
  for (Index i = 0; i < out.rows(); ++i) {
    const auto unit = static_cast<T>(a.units[i]);
    T* const row = &out(i, 0);
#pragma omp simd
    for (Index j = 0; j < out.cols(); ++j) {
      row[j] = (adds ? row[j] : 0) + static_cast<T>(whole.values[i][j]) * unit * units[j];
    }
  }
}

void multiply_f32(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<float> out) {
  multiply_runs(a, b, adds, out);
}
void multiply_f64(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<double> out) {
  multiply_runs(a, b, adds, out);
}

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulmus {

HWY_EXPORT(round_run);
HWY_EXPORT(multiply_f32);
HWY_EXPORT(multiply_f64);

void round_panel(MatrixView<const float> columns, std::span<PanelPairs> pairs,
                 std::span<double> units) {
  HWY_DYNAMIC_DISPATCH(round_run)(columns, pairs, units);
}

void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(multiply_f32)(a, b, adds, out);
}

void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<double> out) {
  HWY_DYNAMIC_DISPATCH(multiply_f64)(a, b, adds, out);
}

}  // namespace ulmus
#endif
