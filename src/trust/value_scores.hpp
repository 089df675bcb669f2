// How well values were predicted.
#pragma once

#include <array>

#include "ulmus/matrix.hpp"

namespace ulmus {

struct ValueScores {
  double rmse = 0;           // Over all outputs.
  double baseline_rmse = 0;  // Of always answering the mean.
  double r2 = 0;             // The mean over the outputs.
  // 95% intervals, by the delta method on the logarithms of the error and of 1 - R^2.
  std::array<double, 2> rmse_interval{};
  std::array<double, 2> r2_interval{};
};

// The rows count as `n_independent` for the intervals.
ValueScores value_scores(const Matrix<double>& truth, const Matrix<double>& predicted,
                         double n_independent);

}  // namespace ulmus
