#include "suggest/questions.hpp"

#include <algorithm>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/views.hpp"
#include "linalg/distances.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// 1 - the margin between each node's two likeliest classes.
std::vector<double> doubts_of(const QuickFit& fit) {
  std::vector<double> doubts(fit.given().rows(), 1);
  for (Index node = 0; node < fit.probabilities().rows(); ++node) {
    double first = 0;
    double second = 0;
    for (const double chance : fit.probabilities().row(node)) {
      second = std::max(second, std::min(first, chance));
      first = std::max(first, chance);
    }
    doubts[node] += tuning::min_suggestion_weight - (first - second);
  }
  return doubts;
}

// A sample of nodes whose weighted sums estimate those over all.
struct Pool {
  std::vector<Index> nodes;
  std::vector<float> weights;
};

// Threshold sampling: a node lighter than the threshold is kept in proportion, and weighs that.
Pool draw_pool(const std::vector<Index>& open, const std::vector<double>& weights, Random& random) {
  const double threshold =
      std::ssize(open) > tuning::question_pool
          ? sum(take(weights, open)) / static_cast<double>(tuning::question_pool)
          : 0;
  Pool pool;
  for (const Index node : open) {
    if (weights[node] < random.uniform(0, threshold)) continue;
    pool.nodes.push_back(node);
    pool.weights.push_back(static_cast<float>(std::max(weights[node], threshold)));
  }
  return pool;
}

// For each point, the weighted sum of how much nearer it is to each than their `nearest`.
std::vector<double> coverage_gains(const Matrix<float>& points, const std::vector<float>& weights,
                                   const std::vector<float>& nearest) {
  std::vector<double> gains(points.rows());
  visit_distances(points, points, [&](Index i, std::span<float> distances) {
    for (std::size_t j = 0; j < distances.size(); ++j)
      distances[j] = std::max(nearest[j] - distances[j], 0.0F);
    gains[i] = dot<float>(distances, weights);
  });
  return gains;
}

Index next_question(const Matrix<float>& view, const Pool& pool, const std::vector<double>& doubts,
                    const std::vector<Index>& covered) {
  const Matrix<float> points = take(view, pool.nodes);
  // No two points are farther apart than this.
  float farthest = 0;
  for (Index i = 0; i < points.rows(); ++i)
    farthest = std::max(farthest, 4 * squared_norm<float>(points.row(i)));
  std::vector<float> nearest(points.rows(), farthest);
  if (!covered.empty()) {
    visit_distances(points, take(view, covered), [&](Index i, std::span<float> distances) {
      nearest[i] = std::ranges::min(distances);
    });
  }
  std::vector<double> gains = coverage_gains(points, pool.weights, nearest);
  for (Index i = 0; i < points.rows(); ++i) gains[i] *= square(doubts[pool.nodes[i]]);
  return pool.nodes[argmax(gains)];
}

}  // namespace

Matrix<float> node_view(const Job& job, const QuickFit& fit) {
  const Matrix<float> view = similarity_view(job, fit.rows(), fit.graph().nodes.first_row);
  return converted<float>(leading_columns(view));
}

std::vector<Index> next_questions(const Context& context, const QuickFit& fit,
                                  const Matrix<float>& view, const std::vector<Index>& passed,
                                  Index n_rows, Index count, Random& random,
                                  const std::vector<Index>& others) {
  const std::vector<double> doubts = doubts_of(fit);
  std::vector<double> weights(doubts.size());
  const Nodes& nodes = fit.graph().nodes;
  for (const Index node : std::span(nodes.node_of).first(n_rows)) weights[node] += doubts[node];
  std::vector<Index> open = without(unlabeled_rows(fit.given()), passed);
  std::vector<Index> covered = without(all_indices(view.rows()), open);
  covered = random.sample(covered, tuning::max_covering_nodes);
  open = without(open, others);

  std::vector<Index> chosen;
  while (std::ssize(chosen) < count && !open.empty()) {
    check_cancelled(context);
    chosen.push_back(next_question(view, draw_pool(open, weights, random), doubts, covered));
    covered.push_back(chosen.back());
    std::erase(open, chosen.back());
  }
  return chosen;
}

}  // namespace ulmus
