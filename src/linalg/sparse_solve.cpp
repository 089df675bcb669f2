#include "linalg/sparse_solve.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"

namespace ulmus {
namespace {

// Less work than this is not worth another thread's waking.
Index rows_per_chunk(Index cols) { return std::max<Index>(64, 32'768 / std::max<Index>(cols, 8)); }

// Columns `first` to `first + width` of one row of a b. A fixed width keeps the sums in registers.
template <Index width>
void multiply_strip(const SparseMatrix& a, Index row, In<double> b, Index first, double* out) {
  std::array<double, width> total{};
  for (Index k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
    const double* source = &b(a.columns[k], first);
    for (Index j = 0; j < width; ++j) total[j] += a.values[k] * source[j];
  }
  std::ranges::copy(total, out + first);
}

// Calls visit(row, sums) for every row in parallel, and adds the sums up in a fixed order.
template <class Visit>
std::vector<double> column_sums(Index rows, Index cols, Visit&& visit) {
  const Index chunk_rows = rows_per_chunk(cols);
  Matrix<double> partial((rows + chunk_rows - 1) / chunk_rows, cols);
  parallel_chunks(rows, chunk_rows, [&](Index first, Index count) {
    std::vector<double> sums(cols);
    for (Index row = first; row < first + count; ++row) visit(row, sums.data());
    std::ranges::copy(sums, partial.row(first / chunk_rows).begin());
  });
  std::vector<double> total(cols);
  for (Index k = 0; k < partial.rows(); ++k) {
    for (Index j = 0; j < cols; ++j) total[j] += partial(k, j);
  }
  return total;
}

std::vector<double> quotients(std::vector<double> top, const std::vector<double>& bottom) {
  for (std::size_t j = 0; j < top.size(); ++j) top[j] = bottom[j] > 0 ? top[j] / bottom[j] : 0;
  return top;
}

}  // namespace

void multiply_sparse(const SparseMatrix& a, In<double> b, Out<double> out, Index first) {
  parallel_chunks(out.rows(), rows_per_chunk(b.cols()), [&](Index begin, Index count) {
    for (Index i = begin; i < begin + count; ++i) {
      double* row = &out(i, 0);
      Index j = 0;
      for (; j + 10 <= b.cols(); j += 10) multiply_strip<10>(a, first + i, b, j, row);
      for (; j + 4 <= b.cols(); j += 4) multiply_strip<4>(a, first + i, b, j, row);
      for (; j + 2 <= b.cols(); j += 2) multiply_strip<2>(a, first + i, b, j, row);
      if (j < b.cols()) multiply_strip<1>(a, first + i, b, j, row);
    }
  });
}

IterativeSolution conjugate_gradients(const Context& context, std::span<const double> diagonal,
                                      const SparseMatrix& a, const Matrix<double>& b,
                                      double tolerance, Index max_iterations) {
  const Index n = b.rows();
  const Index m = b.cols();
  Matrix<double> x(n, m);
  Matrix<double> residual = b;
  Matrix<double> direction(n, m);
  Matrix<double> image(n, m);
  std::vector<double> step(m);
  std::vector<double> size(m);  // r' D^-1 r
  std::vector<double> initial_size;
  for (Index iteration = 0; iteration < max_iterations; ++iteration) {
    check_cancelled(context);
    const std::vector<double> new_size = column_sums(n, m, [&](Index i, double* sums) {
      const double inverse = 1 / diagonal[i];
      for (Index j = 0; j < m; ++j) {
        x(i, j) += step[j] * direction(i, j);
        residual(i, j) -= step[j] * image(i, j);
        sums[j] += square(residual(i, j)) * inverse;
      }
    });
    if (iteration == 0) initial_size = new_size;
    if (std::ranges::max(quotients(new_size, initial_size)) <= square(tolerance)) {
      return {std::move(x), true};
    }
    const std::vector<double> momentum = quotients(new_size, size);
    size = new_size;
    column_sums(n, m, [&](Index i, double* /*sums*/) {
      const double inverse = 1 / diagonal[i];
      for (Index j = 0; j < m; ++j) {
        direction(i, j) = residual(i, j) * inverse + momentum[j] * direction(i, j);
      }
    });
    multiply_sparse(a, direction, image);
    step = quotients(size, column_sums(n, m, [&](Index i, double* sums) {
                       for (Index j = 0; j < m; ++j) {
                         image(i, j) = diagonal[i] * direction(i, j) - image(i, j);
                         sums[j] += direction(i, j) * image(i, j);
                       }
                     }));
  }
  return {std::move(x), false};
}

}  // namespace ulmus
