#include "trust/value_scores.hpp"

#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

// The factor by which a positive statistic may be off, from each row's influence on its logarithm.
double error_factor(std::vector<double> influences, double count) {
  center(influences);
  double total = 0;
  for (const double influence : influences) total += square(influence);
  return std::exp(z_95 * std::sqrt(total / static_cast<double>(influences.size()) / count));
}

double squared_share(double part, double whole) { return whole > 0 ? square(part / whole) : 0; }

}  // namespace

ValueScores value_scores(const Matrix<double>& truth, const Matrix<double>& predicted,
                         double n_independent) {
  const auto n = static_cast<double>(truth.rows());
  const auto m = static_cast<double>(truth.cols());
  ValueScores scores;
  std::vector<double> on_unexplained(truth.rows());
  for (Index j = 0; j < truth.cols(); ++j) {
    double mean = 0;
    for (Index i = 0; i < truth.rows(); ++i) mean += truth(i, j) / n;
    double error = 0;  // Both are roots of sums of squares, which hypot keeps from overflowing.
    double spread = 0;
    for (Index i = 0; i < truth.rows(); ++i) {
      error = std::hypot(error, predicted(i, j) - truth(i, j));
      spread = std::hypot(spread, truth(i, j) - mean);
    }
    scores.rmse = std::hypot(scores.rmse, error / std::sqrt(n * m));
    scores.baseline_rmse = std::hypot(scores.baseline_rmse, spread / std::sqrt(n * m));
    scores.r2 += (spread > 0 ? 1 - square(error / spread) : 0) / m;
    for (Index i = 0; i < truth.rows(); ++i) {
      on_unexplained[i] +=
          n / m *
          (squared_share(predicted(i, j) - truth(i, j), spread) -
           squared_share(error, spread) * squared_share(truth(i, j) - mean, spread));
    }
  }
  std::vector<double> on_error(truth.rows());
  for (Index i = 0; i < truth.rows(); ++i) {
    for (Index j = 0; j < truth.cols(); ++j)
      on_error[i] += squared_share(predicted(i, j) - truth(i, j), scores.rmse) / (2 * m);
  }
  const double of_error = error_factor(std::move(on_error), n_independent);
  scores.rmse_interval = {scores.rmse / of_error, scores.rmse * of_error};
  const double unexplained = 1 - scores.r2;
  scale_by(unexplained > 0 ? 1 / unexplained : 0, on_unexplained);
  const double of_unexplained = error_factor(std::move(on_unexplained), n_independent);
  scores.r2_interval = {1 - unexplained * of_unexplained, 1 - unexplained / of_unexplained};
  return scores;
}

}  // namespace ulmus
