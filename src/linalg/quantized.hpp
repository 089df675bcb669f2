// Products of vectors that are quantised to 16 bits. A processor does these two to four times as
// fast as float32's, and their sums are exact.
#pragma once

#include <vector>

#include "linalg/blas.hpp"
#include "linalg/panels.hpp"

namespace ulmus {

// Each run of up to 256 elements is scaled to a length of almost 2^15.5 and rounded, so that by
// Cauchy and Schwarz no product of two runs overflows 32 bits. Where a vector is not finite,
// neither are its products.
class QuantizedVectors {
 public:
  // The variance of an element's error over its run's mean square.
  static constexpr double relative_noise = 1e-8;
  // Five deviations of a product's error, over |a| |b|.
  static constexpr double product_error = 6e-5;

  QuantizedVectors() = default;
  // The vectors start as zeros.
  QuantizedVectors(Index size, Index length);
  static QuantizedVectors of_rows(In<float> matrix);
  static QuantizedVectors of_columns(In<float> matrix);

  Index size() const { return size_; }
  Index n_runs() const { return n_runs_; }
  Index run_length() const { return 2 * n_pairs_; }
  // Sets one run of every vector, on the calling thread. Rows that `columns` lacks are zeros.
  void set_run(Index run, In<float> columns);
  // One run of the panel that starts at vector `first`.
  PanelRun panel(Index first, Index run) const;

 private:
  Index slot(Index first, Index run) const { return first / panel_width * n_runs_ + run; }
  void set_panel(Index first, Index run, In<float> columns);

  Index size_ = 0;
  Index n_runs_ = 0;
  Index n_pairs_ = 0;
  std::vector<PanelPairs> pairs_;
  Matrix<double> units_;
};

// Shorter vectors are multiplied about as fast in float32.
inline constexpr Index min_quantized_length = 128;

// out(i, j) = a[first_a + i] . b[first_b + j], on the calling thread. Both start a panel.
void multiply(const QuantizedVectors& a, Index first_a, const QuantizedVectors& b, Index first_b,
              Out<float> out);

// out(i, j) += a[i] . b[j] over the first `n_runs` runs, in parallel. If a is b, only the lower
// triangle is sure to be summed.
void add_products(const QuantizedVectors& a, const QuantizedVectors& b, Index n_runs,
                  Out<double> out);

}  // namespace ulmus
