#include "linalg/quantized.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"

namespace ulmus {
namespace {

// This many vectors of `a` stay in a core's cache while those of `b` pass.
constexpr Index held_vectors = 4 * panel_width;

// The block of two panels' products, cut off at the matrix's edges.
template <class T>
MatrixView<T> block_at(MatrixView<T> matrix, Index i, Index j) {
  return matrix.row_range(i, std::min(panel_width, matrix.rows() - i))
      .col_range(j, std::min(panel_width, matrix.cols() - j));
}

}  // namespace

QuantizedVectors::QuantizedVectors(Index size, Index length)
    : size_(size),
      n_runs_(divided_up(length, max_run_length)),
      n_pairs_(divided_up(length, 2 * std::max<Index>(n_runs_, 1))),
      units_(divided_up(size, panel_width) * n_runs_, panel_width) {
  pairs_.reserve(units_.rows() * n_pairs_);
  prefer_large_pages(pairs_.data(), pairs_.capacity() * sizeof(PanelPairs));
  pairs_.resize(units_.rows() * n_pairs_);
}

QuantizedVectors QuantizedVectors::of_rows(In<float> matrix) {
  QuantizedVectors vectors(matrix.rows(), matrix.cols());
  parallel_chunks(matrix.rows(), panel_width, [&](Index first, Index count) {
    const Matrix<float> columns = transposed<float>(matrix.row_range(first, count));
    serial_chunks(matrix.cols(), vectors.run_length(), [&](Index start, Index length) {
      vectors.set_panel(first, start / vectors.run_length(),
                        columns.view().row_range(start, length));
    });
  });
  return vectors;
}

QuantizedVectors QuantizedVectors::of_columns(In<float> matrix) {
  QuantizedVectors vectors(matrix.cols(), matrix.rows());
  parallel_chunks(matrix.rows(), vectors.run_length(), [&](Index start, Index length) {
    vectors.set_run(start / vectors.run_length(), matrix.row_range(start, length));
  });
  return vectors;
}

void QuantizedVectors::set_run(Index run, In<float> columns) {
  for (Index first = 0; first < size_; first += panel_width) {
    set_panel(first, run, columns.col_range(first, std::min(panel_width, size_ - first)));
  }
}

void QuantizedVectors::set_panel(Index first, Index run, In<float> columns) {
  const Index k = slot(first, run);
  quantize_panel(columns, std::span(pairs_).subspan(k * n_pairs_, n_pairs_), units_.row(k));
}

PanelRun QuantizedVectors::panel(Index first, Index run) const {
  const Index k = slot(first, run);
  return {std::span(pairs_).subspan(k * n_pairs_, n_pairs_), units_.row(k)};
}

void multiply(const QuantizedVectors& a, Index first_a, const QuantizedVectors& b, Index first_b,
              Out<float> out) {
  serial_chunks(out.rows(), 2 * held_vectors, [&](Index top, Index count) {
    for (Index j = 0; j < out.cols(); j += panel_width) {
      for (Index i = top; i < top + count; i += panel_width) {
        for (Index run = 0; run < a.n_runs(); ++run) {
          panel_products(a.panel(first_a + i, run), b.panel(first_b + j, run), run > 0,
                         block_at(out, i, j));
        }
      }
    }
  });
}

void add_products(const QuantizedVectors& a, const QuantizedVectors& b, Index n_runs,
                  Out<double> out) {
  const bool symmetric = &a == &b;
  const Index n_strips = divided_up(a.size(), held_vectors);
  parallel_each(n_strips, 1, [&](Index strip) {
    // A triangle's longest strips go first.
    const Index top = (n_strips - 1 - strip) * held_vectors;
    const Index end = std::min(top + held_vectors, a.size());
    for (Index j = 0; j < b.size(); j += panel_width) {
      for (Index i = symmetric ? std::max(top, j) : top; i < end; i += panel_width) {
        for (Index run = 0; run < n_runs; ++run) {
          panel_products(a.panel(i, run), b.panel(j, run), true, block_at(out, i, j));
        }
      }
    }
  });
}

}  // namespace ulmus
