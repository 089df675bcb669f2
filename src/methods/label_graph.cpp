#include "methods/label_graph.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/kernels.hpp"
#include "methods/graphs.hpp"
#include "methods/targets.hpp"

namespace ulmus {
namespace {

Matrix<double> seed_matrix(const Labels& labels, const RowGroups& groups) {
  const std::vector<Index> labeled = labeled_rows(labels);
  std::vector<double> n_labels(groups.first_row.size());
  for (const Index row : labeled) ++n_labels[groups.group_of[row]];
  const double mean_weight = sum(class_sizes(labels)) / static_cast<double>(labeled.size());
  Matrix<double> seeds(std::ssize(n_labels), n_outputs(labels));
  for (const Index row : labeled) {
    const Index group = groups.group_of[row];
    seeds(group, labels.indices[row]) +=
        weight_of(labels.weights, row) / mean_weight / n_labels[group];
  }
  return seeds;
}

}  // namespace

LabelGraph make_label_graph(const Job& job, const MappedRows& rows, const Labels& labels,
                            const SparseMatrix* graph) {
  RowGroups groups = distinct_rows(rows);
  require_memory(job.context,
                 14 * bytes_of<double>(std::ssize(groups.first_row), n_outputs(labels)),
                 "spreading the labels", "use fewer rows or classes");
  SparseMatrix weights = group_weights(job, rows, groups, graph);
  SparseMatrix adjacency = normalized_adjacency(weights);
  Labels weighted = labels;
  weigh_classes(job.options.class_weight, weighted);
  Matrix<double> seeds = seed_matrix(weighted, groups);
  Labels given = winners(seeds, labels);
  return {std::move(groups), std::move(weights), std::move(adjacency), std::move(seeds),
          std::move(given)};
}

Matrix<double> spread(const Job& job, const LabelGraph& graph, const Matrix<double>& seeds,
                      const PropagationOptions& options) {
  Matrix<double> scores =
      propagate(job.context, graph.adjacency, seeds, options, job.options.precision);
  std::vector<double> sizes(scores.rows());
  for (Index i = 0; i < scores.rows(); ++i) sizes[i] = squared_norm<double>(scores.row(i));
  const double median = positive_median(sizes);
  parallel_chunks(scores.rows(), 4096, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      const double length = std::max(std::sqrt(1.3 * sizes[i] / (sizes[i] + 0.3 * median)), 0.6);
      normalize(scores.row(i));
      for (double& score : scores.row(i)) score *= length;
    }
  });
  return scores;
}

Labels winners(const Matrix<double>& scores, const Labels& like) {
  Labels labels{like.classes, std::vector(scores.rows(), unlabeled)};
  for (Index i = 0; i < scores.rows(); ++i) {
    if (squared_norm<double>(scores.row(i)) == 0) continue;
    labels.indices[i] = static_cast<std::int32_t>(argmax(scores.row(i)));
  }
  return labels;
}

Matrix<double> without_seeds(Matrix<double> seeds, std::span<const Index> nodes) {
  for (const Index node : nodes) std::ranges::fill(seeds.row(node), 0);
  return seeds;
}

std::vector<Index> unreached_nodes(const Job& job, const LabelGraph& graph,
                                   const Matrix<double>& scores) {
  std::vector<Index> nodes = all_indices(scores.rows());
  std::erase_if(nodes, [&](Index node) {
    return graph.given.is_labeled(node) || squared_norm<double>(scores.row(node)) > 0;
  });
  if (!nodes.empty()) {
    job.warn(
        "no label reaches {} through the graph, so their classes are guesses; label one of them",
        counted(std::ssize(nodes), "distinct row"));
  }
  return nodes;
}

}  // namespace ulmus
