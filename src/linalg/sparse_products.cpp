#include "linalg/sparse_products.hpp"

#include <memory>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/relaxation.hpp"

namespace ulmus {
namespace {

// Below this many weights, float32 saves no time worth having.
constexpr Index small_graph = 1 << 17;

// A copy whose rows are padded to whole vectors, and lie across as few cache lines as they can.
template <class T>
class PaddedRows {
 public:
  PaddedRows(Index rows, Index cols, In<double> values) {
    constexpr std::size_t line = 64;
    const Index width = cols <= 4 ? 4 : cols <= 8 ? 8 : divided_up(cols, 16) * 16;
    storage_ = Matrix<T>(rows + line, width);
    void* first = storage_.data();
    std::size_t room = line;
    view_ = {static_cast<T*>(std::align(line, 1, first, room)), rows, width};
    copy_into(values, view_);
  }
  MatrixView<T> view() const { return view_; }

 private:
  Matrix<T> storage_;
  MatrixView<T> view_;
};

template <class T>
Matrix<double> iterate_in(const Context& context, const Recurrence& recurrence, In<double> start) {
  const SparseMatrix& a = recurrence.a;
  std::vector<T> values(a.values.begin(), a.values.end());
  for (Index i = 0; i < std::ssize(recurrence.row_factors); ++i) {
    for (Index k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
      values[k] = static_cast<T>(a.values[k] * recurrence.row_factors[i]);
    }
  }
  const SparseView<T> matrix{a.cols, a.row_starts, a.columns, values};
  const PaddedRows<T> b(recurrence.b.rows(), start.cols(), recurrence.b);
  PaddedRows<T> x(a.rows(), start.cols(), start);
  PaddedRows<T> earlier(a.rows(), start.cols(), {});
  for (const double w : recurrence.w) {
    check_cancelled(context);
    parallel_chunks(a.rows(), 4096, [&](Index first, Index count) {
      relax_rows<T>({matrix, x.view(), b.view(), static_cast<T>(w), earlier.view(), first, count});
    });
    std::swap(x, earlier);
  }
  return converted<double>(x.view().col_range(0, start.cols()));
}

}  // namespace

void multiply_sparse(const SparseMatrix& a, In<double> b, Out<double> out) {
  parallel_chunks(out.rows(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      std::ranges::fill(out.row(i), 0);
      for (Index k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
        axpy<double>(a.values[k], b.row(a.columns[k]), out.row(i));
      }
    }
  });
}

Matrix<double> iterate(const Context& context, const Recurrence& recurrence, In<double> start,
                       Precision precision) {
  return precision == Precision::float64 || std::ssize(recurrence.a.values) < small_graph
             ? iterate_in<double>(context, recurrence, start)
             : iterate_in<float>(context, recurrence, start);
}

}  // namespace ulmus
