#include "trust/calibration.hpp"

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// Where a rising function crosses zero, within a factor of 100 of `guess`.
template <class Function>
double find_root(Function function, double guess) {
  double low = guess / 100;
  double high = guess * 100;
  for (int step = 0; step < 16; ++step) {
    const double middle = std::sqrt(low * high);
    (function(middle) < 0 ? low : high) = middle;
  }
  return std::sqrt(low * high);
}

}  // namespace

double fit_inverse_temperature(const Matrix<double>& scores, const Matrix<double>& truth,
                               double prior) {
  // The slope, against log(beta), of the cross-entropy plus log(beta / prior)^2.
  const auto slope = [&](double beta) {
    Matrix<double> fitted = scores;
    softmax_rows(beta, fitted);
    double total = 0;
    for (std::size_t k = 0; k < scores.flat().size(); ++k) {
      total += (fitted.flat()[k] - truth.flat()[k]) * scores.flat()[k];
    }
    return beta * total + 2 * std::log(beta / prior);
  };
  return find_root(slope, prior);
}

double mean_confidence(double beta, Matrix<double> scores) {
  softmax_rows(beta, scores);
  double total = 0;
  for (Index i = 0; i < scores.rows(); ++i) total += std::ranges::max(scores.row(i));
  return total / static_cast<double>(scores.rows());
}

double inverse_temperature_for_confidence(const Matrix<double>& scores, double confidence) {
  const Matrix<double> sample =
      take(scores, Random(0, Stream::samples).sample(scores.rows(), 20'000));
  return find_root([&](double trial) { return mean_confidence(trial, sample) - confidence; }, 1);
}

}  // namespace ulmus
