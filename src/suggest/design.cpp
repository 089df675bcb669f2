#include "suggest/design.hpp"

#include <algorithm>
#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

// The factor that gives the points a mean squared length of 1.
double unit_scale(const Matrix<double>& points) {
  const double mean_square = squared_norm<double>(points.flat()) * ratio(1, points.rows());
  return mean_square > 0 ? 1 / std::sqrt(mean_square) : 0;
}

Matrix<double> kernel(const Matrix<double>& a, const Matrix<double>& b) {
  Matrix<double> values = product<double>(a, Op::plain, b, Op::transpose);
  const std::vector<double> squares =
      transformed(all_indices(b.rows()), [&](Index j) { return squared_norm<double>(b.row(j)); });
  parallel_rows(a.rows(), b.rows(), [&](Index i) {
    const std::span<double> products = values.row(i);
    const auto own_square = squared_norm<double>(a.row(i));
    std::vector<double> bell(b.rows());
    for (Index j = 0; j < b.rows(); ++j) bell[j] = products[j] - (own_square + squares[j]) / 2;
    take_exponentials(bell);
    for (Index j = 0; j < b.rows(); ++j) products[j] = 1 + (products[j] + bell[j]) / 2;
  });
  return values;
}

Matrix<double> covariance_given(const Matrix<double>& pool, const Matrix<double>& known) {
  Matrix<double> covariance = kernel(pool, pool);
  if (known.rows() == 0) return covariance;
  const Matrix<double> cross = kernel(known, pool);
  gemm<double>(cross, Op::transpose,
               solve_with_ridge(kernel(known, known), tuning::design_noise, cross), Op::plain,
               covariance, -1, 1);
  return covariance;
}

// Positions in the pool. Each choice is a rank-one update of the covariance.
std::vector<Index> greedy_choices(const Context& context, Matrix<double> covariance,
                                  const std::vector<double>& weights, Index count) {
  const Index size = covariance.rows();
  std::vector<Index> chosen;
  std::vector<double> gains(size);
  while (true) {
    check_cancelled(context);
    parallel_rows(size, size, [&](Index c) {
      double gain = 0;
      for (Index j = 0; j < size; ++j) gain += weights[j] * square(covariance(c, j));
      gains[c] = gain / (covariance(c, c) + tuning::design_noise);
    });
    for (const Index c : chosen) gains[c] = -infinity;
    const Index best = chosen.emplace_back(argmax(gains));
    if (std::ssize(chosen) == count) return chosen;
    const std::vector<double> shared(covariance.row(best).begin(), covariance.row(best).end());
    parallel_rows(size, size, [&](Index i) {
      axpy<double>(-shared[i] / (shared[best] + tuning::design_noise), shared, covariance.row(i));
    });
  }
}

double doubt_of(const ModelFit* fit, Index row) {
  if (fit == nullptr || fit->given.task() != Task::multilabel) return 1;
  double variance = tuning::min_suggestion_weight;
  for (const double chance : fit->results.all.row(row)) variance += chance * (1 - chance);
  return square(variance);
}

}  // namespace

std::vector<Index> designed_rows(const Context& context, const NodeGraph& graph,
                                 const ModelFit* fit, const std::vector<Index>& open,
                                 const std::vector<Index>& known_rows, Index count,
                                 Random& random) {
  const Nodes& nodes = graph.nodes;
  const std::vector<Index> row_of = first_rows_among(nodes, open);
  std::vector<bool> is_known(row_of.size());
  for (const Index row : known_rows) is_known[nodes.node_of[row]] = true;
  std::vector<double> weights(row_of.size());
  for (const Index row : open) weights[nodes.node_of[row]] += doubt_of(fit, row);
  const auto nodes_where = [&](Index limit, auto holds) {
    return random.sample(indices_where(std::ssize(row_of), holds), limit);
  };
  const auto points_of = [&, scale = unit_scale(graph.points)](const std::vector<Index>& some) {
    Matrix<double> points = take(graph.points, some);
    scale_by(scale, points.flat());
    return points;
  };

  std::vector<Index> chosen;
  while (std::ssize(chosen) < count) {
    const std::vector<Index> pool = nodes_where(
        tuning::design_pool, [&](Index node) { return row_of[node] >= 0 && !is_known[node]; });
    if (pool.empty()) break;
    const std::vector<Index> known =
        nodes_where(tuning::max_design_labels, [&](Index node) -> bool { return is_known[node]; });
    const Index n_choices =
        std::min({count - std::ssize(chosen), std::ssize(pool), tuning::choices_per_pool});
    const std::vector<Index> choices =
        greedy_choices(context, covariance_given(points_of(pool), points_of(known)),
                       take(weights, pool), n_choices);
    for (const Index node : take(pool, choices)) {
      is_known[node] = true;
      chosen.push_back(row_of[node]);
    }
  }
  return chosen;
}

}  // namespace ulmus
