#include "graph/row_graph.hpp"

#include <vector>

#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"
#include "features/views.hpp"
#include "graph/coding/fused_graph.hpp"
#include "graph/coding/l1_graph.hpp"
#include "graph/coding/neighbor_graphs.hpp"
#include "graph/neighbors/spatial_cells.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

SparseMatrix l1_weights(const Job& job, const RowSource& inputs) {
  const Options& options = job.options;
  Codes codes = l1_codes(job.context, inputs,
                         {options.l1_alpha, options.l1_noise, options.l1_positive,
                          options.l1_candidates, options.precision == Precision::float64});
  if (codes.n_unfinished > 0) {
    add_once(
        {.code = MessageCode::not_converged,
         .cause = phrase("the L1 solver stopped early on {}", counted(codes.n_unfinished, "row"))},
        job.summary);
  }
  return std::move(codes.coefficients);
}

SparseMatrix fused(const Job& job, const Matrix<float>& view) {
  const Options& options = job.options;
  const FusedOptions usual;
  const FusedOptions chosen{options.l1_candidates.value_or(usual.candidates),
                            options.n_neighbors.value_or(usual.neighbors), options.kernel_width};
  return fused_weights(job.context, MatrixRows<float>(view),
                       MatrixRows<float>(leading_columns(view)), chosen);
}

SparseMatrix directed_weights(const Job& job, const MappedRows& rows,
                              const std::vector<Index>& chosen) {
  const SelectedRows inputs(rows.coordinates(), chosen);
  if (inputs.rows() < 2) return compress(EntryRows(inputs.rows()), inputs.rows());
  const GraphKind kind = graph_kind(job.options);
  if (kind == GraphKind::l1) return l1_weights(job, inputs);
  if (kind == GraphKind::fused) return fused(job, similarity_view(job, rows, chosen));
  const Neighbors neighbors =
      nearest_neighbors(job.context, inputs, job.options.n_neighbors.value_or(10));
  return kind == GraphKind::lle
             ? lle_weights(job.context, inputs, neighbors)
             : gaussian_weights(neighbors, neighbors.count(), job.options.kernel_width);
}

SparseMatrix described(const Job& job, SparseMatrix weights, bool given) {
  job.detail("The {} graph has {} on {}.", given ? "given" : name_of(graph_kind(job.options)),
             counted(std::ssize(weights.values), "weight"), counted(weights.rows(), "row"));
  return weights;
}

// Copies of a row are one node. Many nodes are numbered so that near ones are close, and a walk on
// their graph stays in the cache.
Nodes distinct_rows(const MappedRows& rows, const std::vector<Index>& chosen) {
  constexpr Index max_cached_rows = 20'000;
  Nodes nodes = merge_copies(SelectedRows(rows.features(), chosen));
  nodes.first_row = take(chosen, nodes.first_row);
  if (std::ssize(nodes.first_row) <= max_cached_rows ||
      rows.coordinates().cols() > kept_components) {
    return nodes;
  }
  const Matrix<float> points =
      materialize<float>(SelectedRows(rows.coordinates(), nodes.first_row));
  std::vector<Index> order;
  std::vector<Index> place(points.rows());
  const Index n_columns = std::min(points.cols(), leading_components);
  for (const std::vector<Index>& cell : spatial_cells(points.view().col_range(0, n_columns), 256)) {
    order.insert(order.end(), cell.begin(), cell.end());
  }
  for (Index k = 0; k < points.rows(); ++k) place[order[k]] = k;
  return {take(nodes.first_row, order), take(place, nodes.node_of)};
}

// Symmetric weights between the nodes.
SparseMatrix node_weights(const Job& job, const MappedRows& rows, const Nodes& nodes,
                          const SparseMatrix* given) {
  const SparseMatrix weights =
      given != nullptr ? contracted(symmetrized(*given), nodes.node_of, std::ssize(nodes.first_row))
                       : directed_weights(job, rows, nodes.first_row);
  return described(job, symmetrized(weights), given != nullptr);
}

// Each node's edges go to its first row, and that row's copies are joined to it.
SparseMatrix row_weights(const SparseMatrix& weights, const Nodes& nodes) {
  const Index n = std::ssize(nodes.node_of);
  const auto first_of = [&](Index node) {
    return static_cast<std::int32_t>(nodes.first_row[node]);
  };
  EntryRows rows(n);
  for_each_entry(weights, [&](Index from, Index to, double weight) {
    rows[first_of(from)].push_back({first_of(to), weight});
  });
  for (std::int32_t row = 0; row < n; ++row) {
    const std::int32_t first = first_of(nodes.node_of[row]);
    if (first == row) continue;
    rows[row].push_back({first, 1});
    rows[first].push_back({row, 1});
  }
  return compress(std::move(rows), n);
}

}  // namespace

void check_graph(const SparseMatrix* given, const Options& options, Index n_rows) {
  if (given == nullptr) return;
  refuse(!uses_graph(options), "this method uses no graph; use {} or {}", option("method", "selm"),
         option("method", "auto"));
  check_structure(given->view(), "the graph");
  if (given->rows() != n_rows || given->cols != n_rows) {
    fail("the graph is {} x {}, but there are {}", given->rows(), given->cols,
         counted(n_rows, "row"));
  }
  if (!all_finite(given->values)) fail("the graph has a weight that is not finite");
}

SparseMatrix graph_weights(const Job& job, const MappedRows& rows, const SparseMatrix* given) {
  if (given == nullptr && graph_kind(job.options) == GraphKind::fused) {
    const Nodes nodes = distinct_rows(rows, all_indices(rows.inputs().rows()));
    return row_weights(node_weights(job, rows, nodes, nullptr), nodes);
  }
  SparseMatrix weights =
      given != nullptr ? *given : directed_weights(job, rows, all_indices(rows.inputs().rows()));
  if (job.options.graph_weights == GraphWeights::symmetric) weights = symmetrized(weights);
  return described(job, std::move(weights), given != nullptr);
}

NodeGraph node_graph(const Job& job, const MappedRows& rows, const std::vector<Index>& chosen,
                     const SparseMatrix* given, Index n_classes) {
  // About this many matrices of nodes x classes are alive at once.
  constexpr double score_matrices = 10;
  NodeGraph graph{distinct_rows(rows, chosen)};
  require_memory(job.context,
                 score_matrices * bytes_of<double>(std::ssize(graph.nodes.first_row), n_classes),
                 "propagating the labels", {phrase("use fewer rows or classes")});
  graph.weights = node_weights(job, rows, graph.nodes, given);
  return graph;
}

Targets node_targets(const Nodes& nodes, const Targets& targets, ClassWeight scheme) {
  const Targets weighted = class_weighted(scheme, targets);
  const std::vector<Index> labeled = labeled_rows(weighted);
  const Index n_nodes = std::ssize(nodes.first_row);
  std::vector<double> n_labels(n_nodes);
  std::vector<double> totals(n_nodes);
  for (const Index row : labeled) {
    ++n_labels[nodes.node_of[row]];
    totals[nodes.node_of[row]] += weight_of(weighted.weights, row);
  }
  Matrix<double> means(n_nodes, targets.n_outputs());
  Targets given;
  if (targets.task() == Task::classify) {
    const double mean_weight = sum(totals) / static_cast<double>(labeled.size());
    for (const Index row : labeled) {
      const Index node = nodes.node_of[row];
      means(node, targets.classes().indices[row]) +=
          weight_of(weighted.weights, row) / mean_weight / n_labels[node];
    }
    given.kind = highest_classes(means, targets.classes());
    given.classes().soft = std::move(means);
  } else {
    for (const Index row : labeled) {
      const Index node = nodes.node_of[row];
      axpy<double>(weight_of(weighted.weights, row) / totals[node], targets.values().row(row),
                   means.row(node));
    }
    for (Index node = 0; node < n_nodes; ++node) {
      if (n_labels[node] == 0) std::ranges::fill(means.row(node), not_a_number);
    }
    given.kind = ValueTargets{std::move(means)};
  }
  // A usual label counts for 1, however heavy a few others are.
  if (!weighted.weights.empty())
    scale_by(1 / positive_median(take(weighted.weights, labeled)), totals);
  for (double& weight : totals) weight = std::max(weight, 1e-12);
  given.weights = std::move(totals);
  if (!targets.provenance.empty()) {
    given.provenance.resize(n_nodes);
    for (const Index row : labeled) given.provenance[nodes.node_of[row]] = targets.provenance[row];
  }
  return given;
}

}  // namespace ulmus
