#include "linalg/relaxation.hpp"

#include <type_traits>

#include "linalg/fetch.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/relaxation.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The rows of x lie all over memory, so each is fetched this many entries early.
constexpr Index entries_ahead = 192;

// Among those fetches, the processor falls behind with what is read in order.
template <class T>
HWY_INLINE void fetch_later_row(const Relaxation<T>& step, Index row) {
  if (row >= step.out.rows()) return;
  for (Index k = step.a.row_starts[row]; k < step.a.row_starts[row + 1]; k += 64 / sizeof(T)) {
    fetch_early(&step.a.columns[k]);
    fetch_early(&step.a.values[k]);
  }
  fetch_early(&step.out(row, 0));
  if (step.b.rows() > 0) fetch_early(&step.b(row, 0));
}

template <std::size_t most_lanes, class T>
HWY_INLINE void relax_in_strips(const Relaxation<T>& step) {
  const hn::CappedTag<T, most_lanes> d;
  const auto [a, x, b, w, out, first, count] = step;
  for (Index i = first; i < first + count; ++i) {
    fetch_later_row(step, i + 32);
    const Index end = a.row_starts[i + 1];
    const Index ahead = end + entries_ahead < std::ssize(a.columns) ? entries_ahead : 0;
    for (Index j = 0; j < x.cols(); j += static_cast<Index>(hn::Lanes(d))) {
      auto even = b.rows() > 0 ? hn::LoadU(d, &b(i, j)) : hn::Zero(d);
      auto odd = hn::Zero(d);
      Index k = a.row_starts[i];
      for (; k + 1 < end; k += 2) {
        fetch_early(&x(a.columns[k + ahead], j));
        fetch_early(&x(a.columns[k + ahead + 1], j));
        even = hn::MulAdd(hn::Set(d, a.values[k]), hn::LoadU(d, &x(a.columns[k], j)), even);
        odd = hn::MulAdd(hn::Set(d, a.values[k + 1]), hn::LoadU(d, &x(a.columns[k + 1], j)), odd);
      }
      if (k < end) {
        fetch_early(&x(a.columns[k + ahead], j));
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
