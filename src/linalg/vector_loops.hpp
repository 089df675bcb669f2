// Loops that kernels inline. The guard lets them in once for each instruction set.
#if defined(ULMUS_VECTOR_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef ULMUS_VECTOR_LOOPS
#undef ULMUS_VECTOR_LOOPS
#else
#define ULMUS_VECTOR_LOOPS
#endif

#include <hwy/highway.h>

#include <cstddef>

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

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
