#pragma once

#include <span>
#include <vector>

#include "learners/elm/hidden_layer.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// Sums over rows, so that those of two batches add up to those of both. W holds the weights.
struct NormalEquations {
  Matrix<double> gram{};   // The lower triangle of H'WH.
  Matrix<double> cross{};  // H'WT.
  std::vector<double> hidden_sum{};
  // About how far rounding may have moved the smallest eigenvalues of `gram`.
  double rounding_error = 0;
};

// Fit H B to T, where H is the layer's output on `inputs` and row i counts weights[i] times.
struct RidgeProblem {
  const HiddenLayer& layer;
  const RowSource& inputs;
  const RowSource& targets;
  std::span<const double> weights{};  // Empty stands for ones.
  // If these are set, the rows above are only a sample of the problem's.
  std::function<NormalEquations(bool float64)> whole_sums{};
  Index whole_rows = 0;
};

// total += sign part. An empty total stands for zeros.
void add_sums(double sign, const NormalEquations& part, NormalEquations& total);

// Forms H one centred tile at a time, and sums the tiles' products in float64. Unless `float64` is
// set, a wide tile is first quantised to 16 bits. Its products are exact, so they are the true sums
// of an H with a little noise, which acts as a faint ridge; float32 sums would disturb the small
// eigenvalues hundreds of times more. Costs n h (2 d + h) operations, and memory for one tile and
// one h x h.
NormalEquations accumulate(const Context& context, const RidgeProblem& problem, bool float64);

}  // namespace ulmus
