#include "auto/stacking.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// Limits of the solver, which leave the minimum as it is.
constexpr int max_newton_steps = 100;
constexpr int coordinate_sweeps = 500;
constexpr double max_step_length = 0.5;
constexpr double step_tolerance = 1e-6;
// A learner with less of a mean is not worth its place in the model.
constexpr double negligible_weight = 0.02;

// The cross-entropy's gradient and Hessian against the weights.
struct Expansion {
  std::vector<double> gradient;
  Matrix<double> hessian;
};

void add_rows(std::span<const Matrix<double>> scores, const Matrix<double>& truth,
              std::span<const double> weights, Index first, Index n_rows, Expansion& at) {
  const Index count = std::ssize(scores);
  Matrix<double> fitted(n_rows, truth.cols());
  for (Index a = 0; a < count; ++a) {
    axpy<double>(weights[a], scores[a].flat().subspan(first * truth.cols(), fitted.flat().size()),
                 fitted.flat());
  }
  softmax_rows(1, fitted);
  std::vector<double> spread(truth.cols());
  for (Index i = first; i < first + n_rows; ++i) {
    const std::span<const double> chances = fitted.row(i - first);
    const double mass = sum(truth.row(i));
    for (Index a = 0; a < count; ++a) {
      const std::span<const double> row = scores[a].row(i);
      const auto mean = dot<double>(chances, row);
      at.gradient[a] += mass * mean - dot<double>(truth.row(i), row);
      // It sums to 0, so the other learner's scores need no centring.
      for (std::size_t k = 0; k < row.size(); ++k) spread[k] = chances[k] * (row[k] - mean);
      for (Index b = 0; b <= a; ++b)
        at.hessian(a, b) += mass * dot<double>(spread, scores[b].row(i));
    }
  }
}

Expansion expand(std::span<const Matrix<double>> scores, const Matrix<double>& truth,
                 std::span<const double> weights) {
  const Index count = std::ssize(scores);
  Expansion at{std::vector<double>(count), Matrix<double>(count, count)};
  const Index chunk = 8192 / truth.cols() + 1;
  std::vector<Expansion> parts(divided_up(truth.rows(), chunk), at);
  parallel_chunks(truth.rows(), chunk, [&](Index first, Index n_rows) {
    Expansion part = at;
    add_rows(scores, truth, weights, first, n_rows, part);
    parts[first / chunk] = std::move(part);
  });
  for (const Expansion& part : parts) {
    axpy<double>(1, part.gradient, at.gradient);
    axpy<double>(1, part.hessian.flat(), at.hessian.flat());
  }
  mirror_lower<double>(at.hessian);
  return at;
}

// The multiple t is fitted as the weight of one more learner, the blend in the shared direction.
Minimum softmax_weights(const HeldOutScores& held_out, const StackingPrior& prior,
                        std::span<const double> start) {
  ScoreList scores = held_out.scores;
  scores.push_back(weighted_sum(scores, prior.shared));
  std::vector<double> means = prior.means;
  means.push_back(0);
  const double precision = 1 / square(prior.deviation);
  std::vector<double> weights = means;
  std::ranges::copy(start, weights.begin());
  bool converged = false;
  // Newton's method. Coordinate descent finds each step within the bounds, and steps are kept
  // short, as the curvature falls quickly where the softmax saturates.
  for (int iteration = 0; iteration < max_newton_steps && !converged; ++iteration) {
    const Expansion at = expand(scores, held_out.truth, weights);
    std::vector<double> step(weights.size());
    for (int sweep = 0; sweep < coordinate_sweeps; ++sweep) {
      for (Index k = 0; k < std::ssize(step); ++k) {
        const double slope = at.gradient[k] + dot<double>(at.hessian.row(k), step) +
                             precision * (weights[k] + step[k] - means[k]);
        step[k] = std::max(step[k] - slope / (at.hessian(k, k) + precision), -weights[k]);
      }
    }
    const double length = std::sqrt(squared_norm<double>(step));
    axpy<double>(max_step_length / std::max(length, max_step_length), step, weights);
    converged = length < step_tolerance;
  }
  const double multiple = weights.back();
  weights.pop_back();
  axpy<double>(multiple, prior.shared, weights);
  return {std::move(weights), converged};
}

Minimum mean_weights(const HeldOutScores& held_out, const StackingPrior& prior) {
  const auto& [values, truth, row_weights] = held_out;
  const double deviation = prior.deviation;
  const Index count = std::ssize(values);
  // With the learners' errors as the rows of E, the squared error is w'EE'w.
  Matrix<double> errors(count, std::ssize(truth.flat()));
  for (Index k = 0; k < count; ++k) {
    for (Index at = 0; at < errors.cols(); ++at)
      errors(k, at) =
          std::sqrt(row_weights[at / truth.cols()]) * (values[k].flat()[at] - truth.flat()[at]);
  }
  const Matrix<double> products = product<double>(errors, Op::plain, errors, Op::transpose);
  const auto weights_at = [&](std::span<const double> point) {
    std::vector<double> weights(count);
    for (Index k = 0; k < count; ++k) weights[k] = std::log(prior.means[k]) + deviation * point[k];
    softmax_rows(1, {weights.data(), 1, count});
    return weights;
  };
  const auto n = static_cast<double>(truth.rows());
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    const std::vector<double> weights = weights_at(point);
    std::vector<double> slopes(count);
    gemv(products, Op::plain, weights, slopes);
    const auto error = dot<double>(weights, slopes);
    const double positive = std::max(error, 0.0) + 1e-12;
    for (Index k = 0; k < count; ++k)
      gradient[k] = n * deviation * weights[k] * (slopes[k] - error) / positive + point[k];
    return (n * std::log(positive) + squared_norm<double>(point)) / 2;
  };
  const Minimum best =
      minimize(objective, std::vector<double>(count), max_newton_steps, step_tolerance);
  std::vector<double> weights = weights_at(best.point);
  for (double& weight : weights) weight = weight < negligible_weight ? 0 : weight;
  scale_by(1 / sum(weights), weights);
  return {std::move(weights), best.converged};
}

}  // namespace

Matrix<double> weighted_sum(std::span<const Matrix<double>> scores,
                            std::span<const double> weights) {
  Matrix<double> total(scores[0].rows(), scores[0].cols());
  for (std::size_t k = 0; k < scores.size(); ++k) {
    axpy<double>(weights[k], scores[k].flat(), total.flat());
  }
  return total;
}

HeldOutScores take(const HeldOutScores& held_out, std::span<const Index> rows) {
  HeldOutScores taken{{}, take(held_out.truth, rows), take(held_out.weights, rows)};
  for (const Matrix<double>& scores : held_out.scores) taken.scores.push_back(take(scores, rows));
  return taken;
}

Minimum stacking_weights(Loss loss, const HeldOutScores& held_out, const StackingPrior& prior,
                         std::span<const double> start) {
  return loss == Loss::squared ? mean_weights(held_out, prior)
                               : softmax_weights(held_out, prior, start);
}

}  // namespace ulmus
