// What a fit predicts for labelled rows without their own label. Every estimate rests on this.
#pragma once

#include <functional>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Labelled rows, and their probabilities or values.
struct HeldOut {
  std::vector<Index> rows{};
  Matrix<double> results{};
};

// Weights that are fitted to held-out labels flatter those labels. So each fifth of `n_rows` takes
// its rows of `results_from(the other four fifths)`. The five calls may run side by side.
Matrix<double> cross_fitted(
    Index n_rows, Index n_outputs,
    const std::function<Matrix<double>(const std::vector<Index>& fitted)>& results_from);

}  // namespace ulmus
