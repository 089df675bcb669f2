#include "linalg/relaxation.hpp"

#include <type_traits>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/relaxation.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulmus {

HWY_EXPORT(relax_f32);
HWY_EXPORT(relax_f64);

template <class T>
void relax_rows(const Relaxation<T>& step) {
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(relax_f32)(step);
  } else {
    HWY_DYNAMIC_DISPATCH(relax_f64)(step);
  }
}

template void relax_rows(const Relaxation<float>&);
template void relax_rows(const Relaxation<double>&);

}  // namespace ulmus
#endif
