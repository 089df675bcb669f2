#include "linalg/tile_products.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"

namespace ulmus {

void TileProducts::add(In<double> hidden, In<double> targets) {
  syrk<double>(hidden, Op::transpose, gram, 1);
  gemm<double>(hidden, Op::transpose, targets, Op::plain, cross, 1, 1);
}

void TileProducts::add(In<float> hidden, In<float> targets) {
  if (hidden.cols() < min_quantized_neurons)
    return add(converted<double>(hidden), converted<double>(targets));
  if (hidden_.size() == 0) {
    hidden_ = QuantizedVectors(hidden.cols(), hidden.rows());
    targets_ = QuantizedVectors(targets.cols(), hidden.rows());
  }
  const Index length = hidden_.run_length();
  parallel_chunks(hidden.rows(), length, [&](Index first, Index count) {
    hidden_.set_run(first / length, hidden.row_range(first, count));
    targets_.set_run(first / length, targets.row_range(first, count));
  });
  const Index n_runs = divided_up(hidden.rows(), length);
  add_products(hidden_, hidden_, n_runs, gram);
  add_products(hidden_, targets_, n_runs, cross);
}

}  // namespace ulmus
