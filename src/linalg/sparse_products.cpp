#include "linalg/sparse_products.hpp"

#include <memory>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// Below this many weights, float32 saves no time worth having.
constexpr Index small_graph = 1 << 17;

// Weights times strips: about 20,000 rows in up to 16 classes.
constexpr Index large_product = 1 << 19;
// The columns that are iterated together: a cache line of float32.
constexpr Index strip_columns = 16;

// Rows that are padded to whole vectors, and lie across as few cache lines as they can.
template <class T>
class PaddedRows {
 public:
  PaddedRows(Index rows, Index cols) {
    constexpr std::size_t line = 64;
    const Index width = cols <= 4 ? 4 : cols <= 8 ? 8 : strip_columns;
    storage_ = Matrix<T>(rows + line, width);
    void* first = storage_.data();
    std::size_t room = line;
    view_ = {static_cast<T*>(std::align(line, 1, first, room)), rows, width};
  }
  MatrixView<T> view() const { return view_; }

 private:
  Matrix<T> storage_;
  MatrixView<T> view_;
};

// Given enough strips for each thread, each takes its own, which stays in that core's cache.
// Otherwise the threads are left to share a strip's rows.
void for_each_strip(Index n_columns, Index enough, const std::function<void(Index, Index)>& body) {
  const bool is_wide = n_columns >= enough * strip_columns * thread_count();
  (is_wide ? parallel_chunks : serial_chunks)(n_columns, strip_columns, body);
}

template <class T>
void iterate_strip(const SparseView<T>& a, std::span<const Step> steps, In<double> b,
                   Out<double> result, Progress& progress) {
  const PaddedRows<T> sources(a.rows(), b.cols());
  PaddedRows<T> x(a.rows(), b.cols());
  PaddedRows<T> earlier(a.rows(), b.cols());
  parallel_rows(a.rows(), b.cols(), [&](Index i) {
    for (Index j = 0; j < b.cols(); ++j) {
      sources.view()(i, j) = static_cast<T>(b(i, j));
      x.view()(i, j) = static_cast<T>(steps[0].source * b(i, j));
    }
  });
  for (const Step step : steps.subspan(1)) {
    progress.advance(0);
    parallel_chunks(a.rows(), 1024, [&](Index first, Index count) {
      relax_rows<T>({a, x.view(), sources.view(), step, earlier.view(), first, count});
    });
    std::swap(x, earlier);
  }
  parallel_rows(a.rows(), b.cols(), [&](Index i) {
    std::ranges::copy(x.view().row(i).first(b.cols()), result.row(i).begin());
  });
}

}  // namespace

void add_sparse_product(const SparseMatrix& a, In<double> b, Out<double> out) {
  const SparseView<double> view{a.cols, a.row_starts, a.columns, a.values};
  for_each_strip(b.cols(), 1, [&](Index first, Index count) {
    const PaddedRows<double> x(b.rows(), count);
    const PaddedRows<double> product(a.rows(), count);
    copy_into(b.col_range(first, count), x.view().col_range(0, count));
    copy_into(out.col_range(first, count), product.view().col_range(0, count));
    parallel_chunks(a.rows(), 1024, [&](Index top, Index height) {
      relax_rows<double>({view, x.view(), {}, {.earlier = 1}, product.view(), top, height});
    });
    copy_into(product.view().col_range(0, count), out.col_range(first, count));
  });
}

bool is_large_product(const SparseMatrix& a, Index n_columns) {
  return std::ssize(a.values) * divided_up(n_columns, strip_columns) >= large_product;
}

SparseOperator::SparseOperator(const SparseMatrix& a, std::span<const double> row_factors,
                               std::span<const double> column_factors, Precision precision)
    : a_(a) {
  const Index n_values = std::ssize(a.values);
  if (precision == Precision::float64 || n_values < small_graph) values_.emplace<Matrix<double>>();
  const auto fill = [&]<class T>(Matrix<T>& values) {
    values = Matrix<T>(n_values, 1);
    parallel_rows(a.rows(), n_values / (a.rows() + 1), [&](Index i) {
      for (Index k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
        values(k, 0) =
            static_cast<T>(a.values[k] * row_factors[i] * weight_of(column_factors, a.columns[k]));
      }
    });
  };
  std::visit(fill, values_);
}

Matrix<double> SparseOperator::iterate(const Context& context, std::span<const Step> steps,
                                       In<double> b) const {
  Matrix<double> result(b.rows(), b.cols());
  const Context quiet = without_progress(context);
  Progress progress(quiet, "", 1);  // It only lets the caller cancel.
  for_each_strip(b.cols(), 4, [&](Index first, Index count) {
    const auto run = [&]<class T>(const Matrix<T>& values) {
      iterate_strip<T>({a_.cols, a_.row_starts, a_.columns, values.flat()}, steps,
                       b.col_range(first, count), result.view().col_range(first, count), progress);
    };
    std::visit(run, values_);
  });
  return result;
}

}  // namespace ulmus
