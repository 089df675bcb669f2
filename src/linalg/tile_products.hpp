// The products of a least-squares problem whose rows come a tile at a time.
#pragma once

#include "linalg/quantized.hpp"

namespace ulmus {

inline constexpr Index max_tile_rows = 8 * max_run_length;
// With fewer neurons, quantising to 16 bits would cost precision and save little time.
inline constexpr Index min_quantized_neurons = 128;

// G'G and G'T, summed over tiles. A wide G of float32 is quantised. Both sums are then exact for
// the rounded rows, so the rounding acts as a little noise in G, and not as an error of the solver.
class TileProducts {
 public:
  TileProducts(Index n_hidden, Index n_targets)
      : gram(n_hidden, n_hidden), cross(n_hidden, n_targets) {}

  void add(In<double> hidden, In<double> targets);
  // The first tile must be the longest.
  void add(In<float> hidden, In<float> targets);

  Matrix<double> gram;  // Its lower triangle.
  Matrix<double> cross;

 private:
  QuantizedVectors hidden_;
  QuantizedVectors targets_;
};

}  // namespace ulmus
