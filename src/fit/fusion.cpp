#include "fit/fusion.hpp"

#include <algorithm>
#include <cmath>

#include "auto/stacking.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "learners/fused_results.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Scores less those of the labels' mean, which is what a group without information would give.
struct Departures {
  bool classifies;
  Matrix<double> truth;
  std::vector<double> base;
  ScoreList of_groups{};

  Matrix<double> scores(std::span<const double> weights) const {
    Matrix<double> total = weighted_sum(of_groups, weights);
    for (Index i = 0; i < total.rows(); ++i) axpy<double>(1, base, total.row(i));
    return total;
  }

  // What chance adds to a log-likelihood grows with this.
  double root_of_labels() const { return std::sqrt(truth.rows()); }

  // The labels' negative log-likelihood, up to a constant.
  double loss(std::span<const double> weights) const {
    Matrix<double> results = scores(weights);
    if (!classifies) {
      const auto error = squared_distance<double>(results.flat(), truth.flat());
      return static_cast<double>(truth.rows()) / 2 * std::log(error + 1e-300);
    }
    softmax_rows(1, results);
    for (double& share : results.flat()) share = std::log(std::max(share, 1e-300));
    return -dot<double>(results.flat(), truth.flat());
  }
};

Matrix<double> results_of(const HeldOut& group, const std::vector<Index>& rows) {
  return take(group.results, positions_in(group.rows, rows));
}

Departures departures_of(std::span<const HeldOut> groups, const Targets& targets,
                         const std::vector<Index>& rows) {
  const bool classifies = targets.task() == Task::classify;
  Matrix<double> mean(1, targets.n_outputs());
  std::ranges::copy(mean_row(MatrixRows<double>(given_results(targets, labeled_rows(targets)))),
                    mean.data());
  mean = fusion_scores(std::move(mean), classifies);
  Departures departures{
      classifies, given_results(targets, rows), {mean.flat().begin(), mean.flat().end()}};
  for (const HeldOut& group : groups) {
    Matrix<double>& scores =
        departures.of_groups.emplace_back(fusion_scores(results_of(group, rows), classifies));
    for (Index i = 0; i < scores.rows(); ++i) axpy<double>(-1, departures.base, scores.row(i));
  }
  return departures;
}

// The loss with the prior, under which a group that is used has a weight near 1.
double penalized_loss(const Departures& departures, std::span<const double> weights) {
  double loss = departures.loss(weights);
  for (const double weight : weights) {
    if (weight > 0)
      loss += tuning::group_cost * departures.root_of_labels() +
              square(std::log(weight) / tuning::group_weight_deviation) / 2;
  }
  return loss;
}

// Coordinate descent on the positive weights, by factors that shrink. The loss is smooth, and few
// weights need no gradient.
double refine(const Departures& departures, std::vector<double>& weights) {
  double best = penalized_loss(departures, weights);
  for (const double step : {1.5, 1.5, 1.2, 1.2, 1.1, 1.05}) {
    for (double& weight : weights) {
      for (const double factor : {step, 1 / step}) {
        const double before = weight;
        weight *= factor;
        const double loss = before > 0 ? penalized_loss(departures, weights) : best;
        if (loss >= best) weight = before;
        best = std::min(best, loss);
      }
    }
  }
  return best;
}

std::vector<double> group_weights(const Departures& departures, std::span<const GroupKind> kinds) {
  const ScoreList& groups = departures.of_groups;
  // A group by itself is used as it is.
  std::vector<double> gains;
  std::vector<double> weights(groups.size());
  for (std::size_t k = 0; k < groups.size(); ++k) {
    weights[k] = 1;
    const double lead = kinds[k] == GroupKind::tabular   ? tuning::tabular_lead
                        : kinds[k] == GroupKind::content ? 0
                                                         : -tuning::group_cost;
    gains.push_back(lead * departures.root_of_labels() - departures.loss(weights));
    weights[k] = 0;
  }
  weights[argmax(gains)] = 1;
  double best = penalized_loss(departures, weights);
  for (std::size_t n_used = 1; n_used < groups.size(); ++n_used) {
    const std::vector<double> start = weights;
    for (std::size_t k = 0; k < groups.size(); ++k) {
      if (start[k] > 0) continue;
      std::vector<double> trial = start;
      trial[k] = 1;
      const double loss = refine(departures, trial);
      if (loss < best) weights = trial;
      best = std::min(best, loss);
    }
  }
  return weights;
}

}  // namespace

Fusion fit_fusion(std::span<const HeldOut> groups, std::span<const GroupKind> kinds,
                  const Targets& targets) {
  std::vector<Index> rows = groups[0].rows;
  for (const HeldOut& group : groups) rows = without(rows, without(rows, group.rows));
  if (rows.empty()) return {{1}};
  const Departures departures = departures_of(groups, targets, rows);
  Fusion fusion{group_weights(departures, kinds), departures.base};
  scale_by(1 - sum(fusion.weights), fusion.bias);

  const auto results_from = [&](const std::vector<Index>& part) {
    const std::vector<double> weights =
        group_weights(departures_of(groups, targets, take(rows, part)), kinds);
    if (std::ranges::count(weights, 0) + 1 == std::ssize(weights))
      return results_of(groups[argmax(weights)], rows);
    Matrix<double> results = departures.scores(weights);
    if (departures.classifies) softmax_rows(1, results);
    return results;
  };
  fusion.held_out = {rows, cross_fitted(std::ssize(rows), targets.n_outputs(), results_from)};
  return fusion;
}

}  // namespace ulmus
