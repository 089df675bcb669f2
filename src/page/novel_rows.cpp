#include "page/novel_rows.hpp"

#include <algorithm>

#include "cluster/clusters.hpp"
#include "cluster/descriptions.hpp"
#include "core/arrays.hpp"
#include "core/sparse.hpp"
#include "trust/entities.hpp"

namespace ulmus {
namespace {

// Those of the rows that the graph joins to enough others of them.
std::vector<Index> in_large_clumps(const NodeGraph& graph, std::vector<Index> rows) {
  std::vector<Index> nodes = take(graph.nodes.node_of, rows);
  std::ranges::sort(nodes);
  Entities clumps(graph.weights.rows());
  for (const Index node : nodes) {
    for_each_in_row(graph.weights, node, [&](Index other, double /*weight*/) {
      if (std::ranges::binary_search(nodes, other)) clumps.join(node, other);
    });
  }
  const std::vector<Index> clump_of = clumps.firsts();
  std::vector<Index> sizes(clump_of.size());
  for (const Index node : nodes) ++sizes[clump_of[node]];
  std::erase_if(
      rows, [&](Index row) { return sizes[clump_of[graph.nodes.node_of[row]]] < min_novel_rows; });
  return rows;
}

}  // namespace

std::vector<Index> novel_rows(const Context& context, const SessionRows& rows,
                              const Snapshot& snapshot) {
  const Call call(context, rows.options());
  const NodeGraph& graph = rows.workspace(snapshot.group).graph(call.job(), 0);
  const CoveredRows& covered = snapshot.fit.covered;
  // Only a sample of the rows is judged, and the others have no vote.
  std::vector<double> votes(graph.weights.rows());
  for (std::size_t i = 0; i < covered.judged.size(); ++i)
    votes[graph.nodes.node_of[covered.judged[i]]] = covered.covers[i] == Cover::outlier ? 1 : -1;
  std::vector<Index> novel = covered.rows_with(Cover::outlier);
  std::erase_if(novel, [&](Index row) {
    double lead = 0;
    for_each_in_row(graph.weights, graph.nodes.node_of[row],
                    [&](Index other, double weight) { lead += weight * votes[other]; });
    return lead <= 0;
  });
  return in_large_clumps(graph, novel);
}

std::vector<Cluster> novel_clusters(const Job& job, const Samples& samples,
                                    const Workspace& workspace, const std::vector<Index>& novel) {
  std::vector<Cluster> clusters = find_clusters(job, samples, workspace, novel, std::nullopt);
  std::erase_if(clusters, [](const Cluster& one) { return std::ssize(one.rows) < min_novel_rows; });
  // Rows that are too few to part are one cluster.
  if (clusters.empty()) clusters = find_clusters(job, samples, workspace, novel, 1);
  clusters.push_back({without(all_indices(samples.rows()), novel)});
  add_keywords(job, samples, workspace.rows().map(), clusters);
  clusters.pop_back();
  return clusters;
}

}  // namespace ulmus
