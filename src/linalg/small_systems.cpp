#include "linalg/small_systems.hpp"

#include <algorithm>
#include <array>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/small_systems.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/highway.h>

#include "linalg/vector_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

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

HWY_EXPORT(gram_in_blocks);
HWY_EXPORT(substitute_forward);
HWY_EXPORT(substitute_back);

void small_gram(In<float> rows, std::span<const std::int32_t> chosen, Out<double> gram) {
  HWY_DYNAMIC_DISPATCH(gram_in_blocks)(rows, chosen, gram);
}

void solve_lower(In<double> lower, std::span<double> b) {
  HWY_DYNAMIC_DISPATCH(substitute_forward)(lower, b);
}

void solve_lower_transposed(In<double> lower, std::span<double> b) {
  HWY_DYNAMIC_DISPATCH(substitute_back)(lower, b);
}

}  // namespace ulmus
#endif
