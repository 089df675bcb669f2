// From class scores to probabilities. Every step keeps the order of a row's scores.
#pragma once

#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// Replaces each row s by softmax(sharpness s).
void softmax_rows(double sharpness, MatrixView<double> scores);

// The sharpness, an inverse temperature, whose softmax of `scores` best predicts the probabilities
// `truth`. A weak pull towards `prior` keeps it finite when the rows are few or all right.
double fit_inverse_temperature(const Matrix<double>& scores, const Matrix<double>& truth,
                               double prior);

// The mean over the rows of the largest entry of softmax(sharpness s), and the sharpness that gives
// such a mean.
double mean_confidence(double sharpness, Matrix<double> scores);
double inverse_temperature_for_confidence(const Matrix<double>& scores, double confidence);

// A ball that holds the training rows.
struct Support {
  std::vector<double> center{};
  double radius = 0;
};

Support fit_support(const RowSource& features);

// Moves the probabilities of rows outside the ball towards uniform, by the fourth power of the
// distance.
void shrink_outliers(const Support& support, const RowSource& features,
                     MatrixView<double> probabilities);

}  // namespace ulmus
