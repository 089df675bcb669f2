#include "linalg/panels.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/fetch.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/panels.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "linalg/pair_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

using PanelRow = std::array<float, panel_width>;

void quantize_run(MatrixView<const float> columns, std::span<PanelPairs> pairs,
                  std::span<double> units) {
  // Rounding adds at most 8 to a run's length, which must stay below 2^15.5.
  constexpr double max_length = 46'300;
  alignas(64) std::array<PanelRow, max_run_length> rows;  // NOLINT(*-member-init): filled next.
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
    const double top =
        std::min(std::floor(max_length * peaks[j] / std::sqrt(squares[j])), 32'767.0);
    factors[j] = static_cast<float>(top / peaks[j]);
    units[j] = peaks[j] / top;
  }
  for (std::size_t p = 0; p < pairs.size(); ++p) {
#pragma omp simd
    for (Index j = 0; j < panel_width; ++j) {
      pairs[p].values[j] =
          quantized_pair(rows[2 * p][j] * factors[j], rows[2 * p + 1][j] * factors[j]);
    }
  }
}

struct alignas(64) WholeBlock {
  std::array<std::array<std::int32_t, panel_width>, panel_width> values;
};

// The sums of `height` vectors of a by `width` registers of b stay in registers. Without AVX-512,
// a broadcast competes with the products, so each serves four of them.
template <bool fused>
HWY_NOINLINE void whole_products(std::span<const PanelPairs> a, std::span<const PanelPairs> b,
                                 Index n_rows, WholeBlock& block) {
  const Words d;
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(Words()));
  constexpr Index width = std::min<Index>(4, panel_width / lanes);
  constexpr Index height = HWY_TARGET == HWY_AVX3 ? 8 : 2;
  // What follows b is usually the next b, and is fetched bit by bit during all passes over this
  // one.
  constexpr Index n_passes = panel_width * panel_width / (height * width * lanes);
  const auto* ahead = static_cast<const char*>(static_cast<const void*>(b.data() + b.size()));
  for (Index first = 0; first < n_rows; first += height) {
    for (Index j = 0; j < panel_width; j += width * lanes) {
      WordVector sums[height * width];
      for (WordVector& sum : sums) sum = hn::Zero(d);
      const PanelPairs* from_b = b.data();
#pragma GCC unroll 2
      for (const PanelPairs& from_a : a) {
#pragma GCC unroll 16
        for (Index k = 0; k < height * width; ++k) {
          add_pairs<fused>(hn::Set(d, from_a.values[first + k / width]),
                           hn::Load(d, &from_b->values[j + k % width * lanes]), sums[k]);
        }
        ++from_b;
        fetch_early(ahead);
        ahead += sizeof(PanelPairs) / n_passes;
      }
#pragma GCC unroll 16
      for (Index k = 0; k < height * width; ++k) {
        hn::Store(sums[k], d, &block.values[first + k / width][j + k % width * lanes]);
      }
    }
  }
}

template <class T>
HWY_INLINE void multiply_runs(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<T> out) {
  for (Index i = 0; i < out.rows(); ++i) {
    for (Index j = 0; j < out.cols(); j += 64 / sizeof(T)) hwy::Prefetch(&out(i, j));
  }
  WholeBlock whole;  // NOLINT(*-member-init): filled next.
  (can_fuse_pairs() ? whole_products<true> : whole_products<false>)(a.pairs, b.pairs, out.rows(),
                                                                    whole);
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

HWY_EXPORT(quantize_run);
HWY_EXPORT(multiply_f32);
HWY_EXPORT(multiply_f64);

void quantize_panel(MatrixView<const float> columns, std::span<PanelPairs> pairs,
                    std::span<double> units) {
  HWY_DYNAMIC_DISPATCH(quantize_run)(columns, pairs, units);
}

void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(multiply_f32)(a, b, adds, out);
}

void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<double> out) {
  HWY_DYNAMIC_DISPATCH(multiply_f64)(a, b, adds, out);
}

}  // namespace ulmus
#endif
