#include "linalg/blas.hpp"

#include <cassert>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/fortran.hpp"

namespace ulmus {
namespace {

using fortran::for_type;
using fortran::leading;
using fortran::size;

const char* same(Op op) { return op == Op::plain ? "N" : "T"; }
const char* flipped(Op op) { return op == Op::plain ? "T" : "N"; }
Op other(Op op) { return op == Op::plain ? Op::transpose : Op::plain; }

// The part of `a` that holds some rows of op(a).
template <class T>
MatrixView<T> rows_of(MatrixView<T> a, Op op, Index first, Index count) {
  return op == Op::plain ? a.row_range(first, count) : a.col_range(first, count);
}

// Into how many parts to divide so many multiplications: enough for a thread to make up for a slow
// one, and none too short to repay waking a thread.
Index count_parts(Index multiplications) {
  const Index threads = thread_count();
  return threads == 1 ? 1 : std::clamp<Index>(multiplications >> 20U, 1, 2 * threads);
}

// A part holds whole vectors, and is never empty.
Index part_length(Index length, Index n_parts) {
  return 16 * divided_up(std::max<Index>(length, 1), 16 * n_parts);
}

}  // namespace

template <class T>
void gemm(In<T> a, Op op_a, In<T> b, Op op_b, Out<T> c, double alpha, double beta) {
  const Index inner = op_a == Op::plain ? a.cols() : a.rows();
  assert(inner == (op_b == Op::plain ? b.rows() : b.cols()));
  const auto multiply = [&](In<T> left, In<T> right, Out<T> out) {
    for_type<T>(fortran::sgemm_, fortran::dgemm_)(
        same(op_b), same(op_a), size(out.cols()), size(out.rows()), size(inner),
        static_cast<T>(alpha), right.data(), leading(right), left.data(), leading(left),
        static_cast<T>(beta), out.data(), leading(out), 1, 1);
  };
  if (thread_count() == 1) return multiply(a, b, c);
  // The squarer a tile of c is, the less it has to read.
  Index down = 1;
  Index across = 1;
  while (down * across < count_parts(c.rows() * c.cols() * inner))
    (c.rows() / down >= c.cols() / across ? down : across) *= 2;
  const Index height = part_length(c.rows(), down);
  const Index width = part_length(c.cols(), across);
  parallel_each(down * across, 1, [&](Index tile) {
    const Index top = tile / across * height;
    const Index left = tile % across * width;
    if (top >= c.rows() || left >= c.cols()) return;
    const Out<T> out = c.row_range(top, std::min(height, c.rows() - top))
                           .col_range(left, std::min(width, c.cols() - left));
    multiply(rows_of(a, op_a, top, out.rows()), rows_of(b, other(op_b), left, out.cols()), out);
  });
}

template <class T>
void syrk(In<T> a, Op op, Out<T> c, double beta, double alpha) {
  const Index n = c.rows();
  const Index inner = op == Op::plain ? a.cols() : a.rows();
  // Each band of rows is a rectangle and a triangle. The longest go first.
  const Index n_parts = count_parts(n * n * inner / 2);
  const Index height = part_length(n, n_parts);
  const Index n_bands = divided_up(n, height);
  parallel_each(n_bands, 1, [&](Index band) {
    const Index top = (n_bands - 1 - band) * height;
    const Index count = std::min(height, n - top);
    const In<T> rows = rows_of(a, op, top, count);
    const Out<T> out = c.row_range(top, count);
    if (top > 0)
      gemm<T>(rows, op, rows_of(a, op, 0, top), other(op), out.col_range(0, top), alpha, beta);
    for_type<T>(fortran::ssyrk_, fortran::dsyrk_)(
        "U", flipped(op), size(count), size(inner), static_cast<T>(alpha), rows.data(),
        leading(rows), static_cast<T>(beta), &out(0, top), leading(out), 1, 1);
  });
}

void gemv(In<double> a, Op op, std::span<const double> x, std::span<double> y, double alpha,
          double beta) {
  const Index n = op == Op::plain ? a.rows() : a.cols();
  // It waits for memory, so an element takes as long as about 16 of a product's.
  const Index length = part_length(n, count_parts(16 * a.rows() * a.cols()));
  parallel_chunks(n, length, [&](Index first, Index count) {
    const In<double> part = rows_of(a, op, first, count);
    fortran::dgemv_(flipped(op), size(part.cols()), size(part.rows()), alpha, part.data(),
                    leading(part), x.data(), 1, beta, &y[first], 1, 1);
  });
}

template <class T>
void solve_lower_rows(In<T> lower, Op op, Out<T> rows) {
  const Index length =
      part_length(rows.rows(), count_parts(rows.rows() * rows.cols() * rows.cols()));
  parallel_chunks(rows.rows(), length, [&](Index first, Index count) {
    for_type<T>(fortran::strsm_, fortran::dtrsm_)(
        "L", "U", flipped(op), "N", size(rows.cols()), size(count), 1, lower.data(), leading(lower),
        rows.row_range(first, count).data(), leading(rows), 1, 1, 1, 1);
  });
}

void solve_lower(In<double> lower, Op op, Out<double> b) {
  const Index length = part_length(b.cols(), count_parts(b.cols() * b.rows() * b.rows()));
  parallel_chunks(b.cols(), length, [&](Index first, Index count) {
    fortran::dtrsm_("R", "U", same(op), "N", size(count), size(b.rows()), 1, lower.data(),
                    leading(lower), b.col_range(first, count).data(), leading(b), 1, 1, 1, 1);
  });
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
template void syrk<float>(In<float>, Op, Out<float>, double, double);
template void syrk<double>(In<double>, Op, Out<double>, double, double);
template void solve_lower_rows<float>(In<float>, Op, Out<float>);
template void solve_lower_rows<double>(In<double>, Op, Out<double>);
template void mirror_lower<float>(Out<float>);
template void mirror_lower<double>(Out<double>);

}  // namespace ulmus
