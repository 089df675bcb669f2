#include "trust/calibration.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Where a rising function crosses zero, within a factor of 100 of `guess`.
template <class Function>
double crossing(Function function, double guess) {
  double low = guess / 100;
  double high = guess * 100;
  for (int step = 0; step < 16; ++step) {
    const double middle = std::sqrt(low * high);
    (function(middle) < 0 ? low : high) = middle;
  }
  return std::sqrt(low * high);
}

}  // namespace

void softmax_rows(double sharpness, MatrixView<double> scores) {
  parallel_chunks(scores.rows(), 4096, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      const std::span<double> row = scores.row(i);
      const double best = std::ranges::max(row);
      for (double& score : row) score = std::exp(sharpness * (score - best));
      const double factor = 1 / sum(row);
      for (double& score : row) score *= factor;
    }
  });
}

double fit_inverse_temperature(const Matrix<double>& scores, const Matrix<double>& truth,
                               double prior) {
  // The slope, against log(sharpness), of the cross-entropy plus log(sharpness / prior)^2.
  const auto slope = [&](double sharpness) {
    Matrix<double> fitted = scores;
    softmax_rows(sharpness, fitted);
    double total = 0;
    for (std::size_t k = 0; k < scores.flat().size(); ++k) {
      total += (fitted.flat()[k] - truth.flat()[k]) * scores.flat()[k];
    }
    return sharpness * total + 2 * std::log(sharpness / prior);
  };
  return crossing(slope, prior);
}

double mean_confidence(double sharpness, Matrix<double> scores) {
  softmax_rows(sharpness, scores);
  double total = 0;
  for (Index i = 0; i < scores.rows(); ++i) total += std::ranges::max(scores.row(i));
  return total / static_cast<double>(scores.rows());
}

double inverse_temperature_for_confidence(const Matrix<double>& scores, double confidence) {
  const Matrix<double> sample =
      take(scores, Random(0, Stream::samples).sample(scores.rows(), 20'000));
  return crossing([&](double trial) { return mean_confidence(trial, sample) - confidence; }, 1);
}

Support fit_support(const RowSource& features) {
  Support support{mean_row(features)};
  support.radius = std::sqrt(std::ranges::max(squared_distances(features, support.center)));
  return support;
}

void shrink_outliers(const Support& support, const RowSource& features,
                     MatrixView<double> probabilities) {
  const std::vector<double> distances = squared_distances(features, support.center);
  const double uniform = 1 / static_cast<double>(probabilities.cols());
  for (Index i = 0; i < probabilities.rows(); ++i) {
    if (distances[i] <= square(support.radius)) continue;
    const double trust = std::max(square(square(support.radius) / distances[i]), 1e-6);
    for (double& share : probabilities.row(i)) share = uniform + trust * (share - uniform);
  }
}

}  // namespace ulmus
