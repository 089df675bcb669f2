// One or more numbers for each row. A result is those numbers.
#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "trust/target_kind.hpp"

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

// The intervals are by the delta method, on the logarithms of the error and of 1 - R^2. The rows
// count as `n_independent` for them.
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

// Whether the predictions are correlated with the labels beyond chance.
bool follows_values(std::vector<double> predictions, std::vector<double> labels,
                    Index n_independent) {
  for (std::vector<double>* values : {&predictions, &labels}) {
    center(*values);
    normalize(*values);
  }
  return dot<double>(predictions, labels) * std::sqrt(n_independent - 1) > guessing_z;
}

// A right value's error is Laplace's, on the stabilised scale. A wrong one is anywhere in the
// labels' range.
std::vector<double> value_doubts(std::span<const double> labels,
                                 std::span<const double> predictions) {
  const Errors errors = fit_errors(labels, predictions);
  const ErrorScale& scale = errors.scale;
  const double spread = std::max(errors.scores[labels.size() / 2] / std::log(2), 1e-9);
  std::vector<double> doubts;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double error = std::abs(scale.stabilized(labels[i]) - scale.stabilized(predictions[i]));
    doubts.push_back(posterior_doubt(1 / scale.stabilized(scale.high),
                                     std::exp(-error / spread) / (2 * spread)));
  }
  return doubts;
}

class ValueKind final : public TargetKind {
  // Counts and prices are never negative. The papers' methods stay as they are published.
  Calibration calibrate(const Job& job, const Targets& targets,
                        const RowResults& /*results*/) const override {
    if (job.options.method != Method::automatic) return {};
    return {.is_nonnegative = std::ranges::none_of(targets.values().flat(),
                                                   [](double value) { return value < 0; })};
  }
  std::optional<Assessment> assess(const TestedFit& fit) const override {
    const HeldOut& held_out = fit.held_out;
    const Matrix<double> truth = given_results(fit.targets, held_out.rows);
    // Labels that were chosen for being apart say about half as much of the other rows.
    const double count = fit.effective_count() / (fit.are_spread ? 2 : 1);
    const ValueScores scores = value_scores(truth, held_out.results, count);
    Assessment assessment;
    Estimate& estimate = assessment.estimate;
    // A few labels mostly miss the rare huge errors. So the errors are taken to vary at least as
    // Laplace's do, and the interval reaches farther up than down.
    constexpr double laplace_variance = 1.25;
    constexpr double upward_reach = 1.3;
    const double factor = std::max(scores.rmse > 0 ? scores.rmse_interval[1] / scores.rmse : 1,
                                   std::exp(z_95 * std::sqrt(laplace_variance / count)));
    estimate = {fit.n_independent,
                scores.rmse,
                {scores.rmse / factor, scores.rmse * std::pow(factor, upward_reach)},
                scores.baseline_rmse};
    const Matrix<double> labels = transposed<double>(truth.view());
    const Matrix<double> predictions = transposed<double>(held_out.results.view());
    for (Index j = 0; j < labels.rows(); ++j) {
      const std::vector<double> given(labels.row(j).begin(), labels.row(j).end());
      const std::vector<double> predicted(predictions.row(j).begin(), predictions.row(j).end());
      estimate.beats_guessing =
          estimate.beats_guessing || follows_values(predicted, given, fit.n_independent);
      Errors& errors = assessment.errors.emplace_back(fit_errors(given, predicted));
      thin_errors(fit.n_independent, errors);
      if (!std::isfinite(errors.scale.high - errors.scale.low)) return std::nullopt;
    }
    if (!std::isfinite(estimate.interval[1] + estimate.baseline)) return std::nullopt;
    return assessment;
  }

  Scores score(const Targets& truth, std::span<const ScoredSplit> splits) const override {
    Matrix<double> predicted;
    for (const ScoredSplit& split : splits) {
      if (split.results.cols() != truth.n_outputs())
        fail("the model has {} outputs but the labels have {}", split.results.cols(),
             truth.n_outputs());
      append_rows(split.results, predicted);
    }
    const std::vector<Index> rows = scored_rows(splits);
    return value_scores(take(truth.values(), rows), predicted,
                        static_cast<double>(count_independent(truth, rows)));
  }

  // A row is as doubtful as its most doubtful output.
  std::vector<double> doubts(const Targets& targets, const HeldOut& held_out) const override {
    const Matrix<double> labels = transposed<double>(take(targets.values(), held_out.rows).view());
    const Matrix<double> predictions = transposed<double>(held_out.results.view());
    std::vector<double> largest(held_out.rows.size());
    for (Index j = 0; j < labels.rows(); ++j) {
      std::ranges::transform(largest, value_doubts(labels.row(j), predictions.row(j)),
                             largest.begin(),
                             [](double a, double b) { return std::isnan(b) ? b : std::max(a, b); });
    }
    return largest;
  }
  // The values are taken to have moved only towards the truth.
  double gain(const ScoredSplit& now, const ScoredSplit& earlier,
              const Estimate& estimate) const override {
    const double moved = squared_distance<double>(now.results.flat(), earlier.results.flat()) *
                         ratio(1, std::ssize(now.results.flat()));
    return moved > 0 ? 1 - estimate.score / std::sqrt(square(estimate.score) + moved) : 0;
  }

  std::vector<Index> chosen(std::span<const double> /*result*/,
                            const Legend& /*legend*/) const override {
    return {};
  }
  double confidence(std::span<const double> /*result*/, const Legend& /*legend*/) const override {
    return not_a_number;
  }
  std::string text(std::span<const double> result, const Legend& /*legend*/) const override {
    return number_text(result[0]);
  }

  std::string_view noun() const override { return "value"; }
  std::string_view score_name() const override { return "error (RMSE)"; }
  std::string score_text(const Estimate& estimate) const override {
    return fmt::format("{} (95% interval {} to {})", rounded_text(estimate.score, 3),
                       rounded_text(estimate.interval[0], 3),
                       rounded_text(estimate.interval[1], 3));
  }
  std::string baseline_text(const Assessment& assessment, const Legend& /*legend*/) const override {
    return "the mean would be off by " + rounded_text(assessment.estimate.baseline, 3);
  }
  std::string gain_text(double gain) const override {
    return fmt::format("the error would be about {:.1f}% higher", 100 * gain);
  }
};

}  // namespace

const TargetKind& value_kind() {
  static const ValueKind kind;
  return kind;
}

}  // namespace ulmus
