#include "suggest/design.hpp"

#include <algorithm>
#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "learners/soft_labels.hpp"
#include "learners/terms/matern.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

// Each coordinate's squared correlation with the values, plus what chance would give it.
std::vector<double> relevances(const NodeGraph& graph, const Targets& targets) {
  const std::vector<Index> rows = labeled_rows(targets);
  const auto unit_columns = [](const Matrix<double>& table) {
    Matrix<double> columns = transposed<double>(table.view());
    for (Index j = 0; j < columns.rows(); ++j) {
      center(columns.row(j));
      normalize(columns.row(j));
    }
    return columns;
  };
  const Matrix<double> correlations =
      product<double>(unit_columns(take(graph.points, take(graph.nodes.node_of, rows))), Op::plain,
                      unit_columns(given_results(targets, rows)), Op::transpose);
  return transformed(all_indices(correlations.rows()), [&](Index j) {
    return squared_norm<double>(correlations.row(j)) * ratio(1, correlations.cols()) +
           ratio(1, std::ssize(rows));
  });
}

// The factors that give the points those weights, and a mean squared length of 1.
std::vector<double> coordinate_scales(const NodeGraph& graph, const Targets& targets) {
  const Matrix<double>& points = graph.points;
  const bool is_weighed = std::atoi(std::getenv("DS") ? std::getenv("DS") : targets.task() == Task::regress ? "1" : "0") && std::ssize(labeled_rows(targets)) >= tuning::min_weighing_labels;
  std::vector<double> weights =
      is_weighed ? relevances(graph, targets) : std::vector<double>(points.cols(), 1);
  double total = 0;
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < points.cols(); ++j) total += weights[j] * square(points(i, j));
  }
  scale_by(total > 0 ? static_cast<double>(points.rows()) / total : 0, weights);
  take_roots(weights);
  return weights;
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
  return std::pow(variance, std::getenv("DP") ? std::atof(std::getenv("DP")) : 1);
}

}  // namespace

std::vector<Index> designed_rows(const Context& context, const NodeGraph& graph,
                                 const Targets& targets, const ModelFit* fit,
                                 const std::vector<Index>& open, const std::vector<Index>& passed,
                                 Index count, Random& random) {
  const Nodes& nodes = graph.nodes;
  const std::vector<Index> row_of = first_rows_among(nodes, open);
  std::vector<bool> is_known(row_of.size());
  for (const Index row : labeled_rows(targets)) is_known[nodes.node_of[row]] = true;
  for (const Index row : passed) is_known[nodes.node_of[row]] = true;
  std::vector<double> weights(row_of.size());
  for (const Index row : open) weights[nodes.node_of[row]] += doubt_of(fit, row);
  const std::vector<double> scales = coordinate_scales(graph, targets);
  const auto nodes_where = [&](Index limit, auto holds) {
    return random.sample(indices_where(std::ssize(row_of), holds), limit);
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
        greedy_choices(context,
                       covariance_given(scaled_columns(take(graph.points, pool), scales),
                                        scaled_columns(take(graph.points, known), scales)),
                       take(weights, pool), n_choices);
    for (const Index node : take(pool, choices)) {
      is_known[node] = true;
      chosen.push_back(row_of[node]);
    }
  }
  return chosen;
}

std::string guess_text(Task task, std::span<const double> result, const Legend& legend) {
  return task == Task::regress ? rounded_text(result[0], 4) : kind_of(task).text(result, legend);
}

}  // namespace ulmus
