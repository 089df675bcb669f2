#include "linalg/blas.hpp"

#include <cassert>

#include "core/execution.hpp"
#include "linalg/fortran.hpp"

namespace ulmus {
namespace {

using fortran::leading;
using fortran::size;

const char* same(Op op) { return op == Op::plain ? "N" : "T"; }
const char* flipped(Op op) { return op == Op::plain ? "T" : "N"; }

template <class T, class Single, class Double>
auto for_type(Single* single, Double* twice) {
  if constexpr (std::is_same_v<T, float>) {
    return single;
  } else {
    return twice;
  }
}

}  // namespace

template <class T>
void gemm(In<T> a, Op op_a, In<T> b, Op op_b, Out<T> c, double alpha, double beta) {
  const Index inner = op_a == Op::plain ? a.cols() : a.rows();
  assert(inner == (op_b == Op::plain ? b.rows() : b.cols()));
  for_type<T>(fortran::sgemm_, fortran::dgemm_)(
      same(op_b), same(op_a), size(c.cols()), size(c.rows()), size(inner), static_cast<T>(alpha),
      b.data(), leading(b), a.data(), leading(a), static_cast<T>(beta), c.data(), leading(c), 1, 1);
}

template <class T>
void syrk(In<T> a, Op op, Out<T> c, double beta) {
  const Index inner = op == Op::plain ? a.cols() : a.rows();
  for_type<T>(fortran::ssyrk_, fortran::dsyrk_)("U", flipped(op), size(c.rows()), size(inner), T{1},
                                                a.data(), leading(a), static_cast<T>(beta),
                                                c.data(), leading(c), 1, 1);
}

void gemv(In<double> a, Op op, std::span<const double> x, std::span<double> y, double alpha,
          double beta) {
  fortran::dgemv_(flipped(op), size(a.cols()), size(a.rows()), alpha, a.data(), leading(a),
                  x.data(), 1, beta, y.data(), 1, 1);
}

void solve_lower_rows(In<double> lower, Out<double> rows) {
  fortran::dtrsm_("L", "U", "T", "N", size(rows.cols()), size(rows.rows()), 1, lower.data(),
                  leading(lower), rows.data(), leading(rows), 1, 1, 1, 1);
}

template <class T>
void mirror_lower(Out<T> matrix) {
  const Index n = matrix.rows();
  // Strips of 16 rows use whole cache lines on both sides.
  parallel_chunks(n, 512, [&](Index begin, Index length) {
    for (Index first = begin; first < begin + length; first += 16) {
      for (Index j = first + 1; j < n; ++j) {
        for (Index i = first; i < std::min(first + 16, j); ++i) matrix(i, j) = matrix(j, i);
      }
    }
  });
}

template void gemm<float>(In<float>, Op, In<float>, Op, Out<float>, double, double);
template void gemm<double>(In<double>, Op, In<double>, Op, Out<double>, double, double);
template void syrk<float>(In<float>, Op, Out<float>, double);
template void syrk<double>(In<double>, Op, Out<double>, double);
template void mirror_lower<float>(Out<float>);
template void mirror_lower<double>(Out<double>);

}  // namespace ulmus
