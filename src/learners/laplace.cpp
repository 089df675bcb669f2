#include "learners/laplace.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

void compress_lengths(Matrix<double>& scores) {
  // A row loses half its squared length only at a fifth of the median.
  constexpr double k = 0.3;
  // However far the labels are, the direction of a row still tells its class.
  constexpr double min_length = 0.6;
  std::vector<double> sizes(scores.rows());
  parallel_rows(scores.rows(), scores.cols(),
                [&](Index i) { sizes[i] = squared_norm<double>(scores.row(i)); });
  const double median = positive_median(sizes);
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) {
    const double length = std::sqrt((1 + k) * sizes[i] / (sizes[i] + k * median));
    normalize(scores.row(i));
    scale_by(std::max(length, min_length), scores.row(i));
  });
}

Matrix<double> laplace_scores(const Job& job, const Problem& problem,
                              const PropagationOptions& options) {
  const SparseMatrix& graph = *problem.rows.graph;
  const Matrix<double>& labels = problem.targets.classes().soft;
  const auto solve = [&](const Matrix<double>& seeds) {
    Matrix<double> scores = propagate(job.context, graph, seeds, options, job.options.precision);
    compress_lengths(scores);
    return scores;
  };
  if (labels.rows() == graph.rows()) return solve(labels);
  Matrix<double> seeds(graph.rows(), labels.cols());
  put_rows(labels, problem.rows.nodes, seeds);
  return take(solve(seeds), problem.rows.nodes);
}

std::vector<Index> unreached_nodes(const Job& job, const Targets& targets,
                                   const Matrix<double>& scores) {
  std::vector<Index> nodes = unlabeled_rows(targets);
  std::erase_if(nodes, [&](Index node) { return squared_norm<double>(scores.row(node)) > 0; });
  if (!nodes.empty()) {
    job.warn(
        "no label reaches {} through the graph, so their classes are guesses; label one of them",
        counted(std::ssize(nodes), "distinct row"));
  }
  return nodes;
}

}  // namespace ulmus
