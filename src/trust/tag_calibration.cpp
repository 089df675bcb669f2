#include "trust/tag_calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lbfgs.hpp"
#include "trust/tag_scores.hpp"

namespace ulmus {
namespace {

// The priors are normal. a, b and c have a deviation of 1 about these, their medians on texts and
// tables; u and v have these deviations about 0.
constexpr std::array shared_means{0.6, 1.7, 0.0};
constexpr double tag_slope_deviation = 0.25;
constexpr double tag_bias_deviation = 0.5;
// Keeps a probability strictly between 0 and 1.
constexpr double max_logit = 30;

double tag_probability(double logit) {
  return 1 / (1 + std::exp(-std::clamp(logit, -max_logit, max_logit)));
}

struct TagStatistics {
  double mean = 0;
  double inverse_deviation = 0;  // 0 if the scores are all alike.
  double share_logit = 0;
  // A tag's only label says nothing of how the others score, as holding it out leaves none.
  bool is_testable = false;
};

std::vector<TagStatistics> tag_statistics(const Targets& targets, const Matrix<double>& scores) {
  const Matrix<double> labels =
      transposed<double>(given_results(targets, labeled_rows(targets)).view());
  Matrix<double> of_tags = transposed<double>(scores.view());
  const auto n_scores = static_cast<double>(scores.rows());
  std::vector<TagStatistics> tags;
  for (Index k = 0; k < labels.rows(); ++k) {
    const double count = sum(labels.row(k));
    const double mean = sum(of_tags.row(k)) / n_scores;
    center(of_tags.row(k));
    const double deviation = std::sqrt(squared_norm<double>(of_tags.row(k)) / n_scores);
    const double odds = (count + 0.5) / (static_cast<double>(labels.cols()) - count + 0.5);
    tags.push_back({mean, deviation > 1e-6 ? 1 / deviation : 0, std::log(odds), count >= 2});
  }
  return tags;
}

// The parameters are in units of their priors: a, b, c, and then u and v of each tag.
class PlattCurves {
 public:
  PlattCurves(std::vector<TagStatistics> tags, const Matrix<double>& scores, Matrix<double> truth)
      : tags_(std::move(tags)), scores_(scores), truth_(std::move(truth)) {}

  std::size_t n_parameters() const { return first_of(std::ssize(tags_)); }

  Calibration at(std::span<const double> x) const {
    Calibration curves;
    for (Index k = 0; k < std::ssize(tags_); ++k) {
      const TagStatistics& tag = tags_[k];
      const double slope = std::exp(shared_means[0] + x[0] + tag_slope_deviation * x[first_of(k)]) *
                           tag.inverse_deviation;
      curves.slopes.push_back(slope);
      curves.biases.push_back((shared_means[1] + x[1]) * tag.share_logit + shared_means[2] + x[2] +
                              tag_bias_deviation * x[first_of(k) + 1] - slope * tag.mean);
    }
    return curves;
  }

  // The negative log posterior.
  double operator()(std::span<const double> x, std::span<double> gradient) const {
    const Calibration curves = at(x);
    std::ranges::copy(x, gradient.begin());
    double loss = squared_norm<double>(x) / 2;
    for (Index k = 0; k < std::ssize(tags_); ++k) {
      if (!tags_[k].is_testable) continue;
      double by_slope = 0;
      double by_bias = 0;
      for (Index i = 0; i < truth_.rows(); ++i) {
        const double logit = curves.slopes[k] * scores_(i, k) + curves.biases[k];
        loss +=
            std::max(logit, 0.0) + std::log1p(std::exp(-std::abs(logit))) - truth_(i, k) * logit;
        const double error = tag_probability(logit) - truth_(i, k);
        by_slope += error * curves.slopes[k] * (scores_(i, k) - tags_[k].mean);
        by_bias += error;
      }
      gradient[0] += by_slope;
      gradient[1] += by_bias * tags_[k].share_logit;
      gradient[2] += by_bias;
      gradient[first_of(k)] += tag_slope_deviation * by_slope;
      gradient[first_of(k) + 1] += tag_bias_deviation * by_bias;
    }
    return loss;
  }

 private:
  static std::size_t first_of(Index tag) { return shared_means.size() + 2 * tag; }

  std::vector<TagStatistics> tags_;
  const Matrix<double>& scores_;
  Matrix<double> truth_;
};

}  // namespace

void Calibration::apply(Matrix<double>& scores) const {
  if (is_nonnegative)
    std::ranges::replace_if(
        scores.flat(), [](double x) { return x < 0; }, 0);
  if (slopes.empty()) return;
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) {
    for (Index k = 0; k < scores.cols(); ++k)
      scores(i, k) = tag_probability(slopes[k] * scores(i, k) + biases[k]);
  });
}

Calibration calibrate_tags(const Job& job, const Targets& targets, const HeldOut& held_out,
                           Matrix<double> unseen) {
  constexpr Index max_steps = 300;
  constexpr double tolerance = 1e-7;
  const PlattCurves curves(tag_statistics(targets, unseen), held_out.results,
                           given_results(targets, held_out.rows));
  const Minimum best =
      minimize(std::cref(curves), std::vector<double>(curves.n_parameters()), max_steps, tolerance);
  if (!best.converged) job.detail("The tags' calibration stopped at its limit of steps.");
  Calibration calibration = curves.at(best.point);
  calibration.apply(unseen);
  Matrix<double> of_tags = transposed<double>(unseen.view());
  const double micro = best_f1_of_first(unseen.flat(), 1);
  for (Index k = 0; k < of_tags.rows(); ++k)
    calibration.thresholds.push_back((best_f1_of_first(of_tags.row(k), 1) + micro) / 4);
  return calibration;
}

}  // namespace ulmus
