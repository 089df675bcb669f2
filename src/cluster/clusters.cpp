#include "cluster/clusters.hpp"

#include <algorithm>

#include "cluster/cluster_count.hpp"
#include "cluster/descriptions.hpp"
#include "cluster/eigenmap.hpp"
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "linalg/normalization.hpp"
#include "suggest/kmeans.hpp"

namespace ulmus {
namespace {

// The graph has a sample of so many rows, and the network places the others.
constexpr Index max_clustered_rows = 20'000;
// k-means sees a sample of this many nodes, or of this many for each centre if that is more.
constexpr Index kmeans_nodes = 3000;
constexpr Index kmeans_nodes_per_center = 50;

// k-means on the directions of the nodes' diffusion map (Ng, Jordan and Weiss 2001). A point is
// nearest to the centre with which its product is largest, whatever its length. So the result is a
// linear map, clusters x coordinates, that gives the eigenmap's points those products.
Matrix<double> cluster_directions(const Job& job, const Eigenmap& map, Index count) {
  const std::vector<double> weights = map.diffusion_weights(count);
  const auto weigh = [&](std::span<double> row) {
    std::ranges::transform(row, weights, row.begin(), std::multiplies());
  };
  Random random(job.options.seed, Stream::nodes);
  const Matrix<double> sample = take(
      map.points,
      random.sample(map.points.rows(), std::max(kmeans_nodes, kmeans_nodes_per_center * count)));
  Matrix<double> points = converted<double>(sample.view().col_range(0, std::ssize(weights)));
  for (Index i = 0; i < points.rows(); ++i) {
    weigh(points.row(i));
    normalize(points.row(i));
  }
  Matrix<double> centers = kmeans_centers(job.context, points, count, random);
  Matrix<double> directions(count, map.points.cols());
  for (Index k = 0; k < count; ++k) {
    normalize(centers.row(k));
    weigh(centers.row(k));
    std::ranges::copy(centers.row(k), directions.row(k).begin());
  }
  return directions;
}

std::vector<Index> largest_columns(const Matrix<double>& scores) {
  return transformed(all_indices(scores.rows()), [&](Index i) { return argmax(scores.row(i)); });
}

// The network whose outputs are `map` times those of the given one.
Network followed_by(const Matrix<double>& map, Network network) {
  std::vector<double> bias(map.rows());
  gemv(map, Op::plain, network.output_bias, bias);
  network.output = product<double>(network.output, Op::plain, map, Op::transpose);
  network.output_bias = std::move(bias);
  return network;
}

Network cluster_network(const Job& job, const RowSource& nodes, const SparseMatrix& weights,
                        std::optional<Index> count) {
  if (nodes.rows() == 1) return {gaussian_layer(nodes, 1), Matrix<double>(1, 1), {0}};
  const Index max_count = std::min(count.value_or(count_pieces(nodes.rows())), nodes.rows());
  const Eigenmap map = fit_eigenmap(job, nodes, weights, max_count);
  Matrix<double> directions = cluster_directions(job, map, max_count);
  if (!count) {
    const std::vector<Index> piece_of =
        largest_columns(product<double>(map.points, Op::plain, directions, Op::transpose));
    directions = cluster_directions(job, map, count_clusters(weights, piece_of, max_count));
    job.detail("Merging {} of the graph leaves {}.", counted(max_count, "piece"),
               counted(directions.rows(), "cluster"));
  }
  return followed_by(directions, map.network);
}

// The network's clusters that have a row, and the network of those.
ClusterFit assigned(const Job& job, Network network, const RowSource& inputs,
                    const std::vector<Index>& rows) {
  std::vector<Cluster> clusters(network.output_bias.size());
  const std::vector<Index> cluster_of =
      largest_columns(network_outputs(job.context, network, SelectedRows(inputs, rows)));
  for (std::size_t i = 0; i < rows.size(); ++i) clusters[cluster_of[i]].rows.push_back(rows[i]);
  std::vector<Index> order =
      indices_where(std::ssize(clusters), [&](Index k) { return !clusters[k].rows.empty(); });
  std::ranges::sort(order, {}, [&](Index k) {
    return std::pair(-std::ssize(clusters[k].rows), clusters[k].rows[0]);
  });
  Matrix<double> selection(std::ssize(order), std::ssize(clusters));
  for (Index k = 0; k < selection.rows(); ++k) selection(k, order[k]) = 1;
  return {take(clusters, order), followed_by(selection, std::move(network))};
}

}  // namespace

ClusterFit fit_clusters(const Job& job, const Samples& samples, const Workspace& workspace,
                        const std::vector<Index>& rows, std::optional<Index> count) {
  const MappedRows& mapped = workspace.rows();
  const std::vector<Index> sample =
      Random(job.options.seed, Stream::samples).sample(rows, max_clustered_rows);
  std::optional<NodeGraph> of_sample;
  if (std::ssize(sample) < mapped.inputs().rows()) of_sample = workspace.graph_of(job, sample, 0);
  const NodeGraph& graph = of_sample ? *of_sample : workspace.graph(job, 0);
  const SelectedRows nodes(mapped.inputs(), graph.nodes.first_row);
  ClusterFit fit =
      assigned(job, cluster_network(job, nodes, graph.weights, count), mapped.inputs(), rows);
  add_keywords(job, samples, mapped.map(), fit.clusters);
  put_typical_first(mapped, fit.clusters);
  return fit;
}

std::vector<Cluster> find_clusters(const Job& job, const Samples& samples,
                                   const Workspace& workspace, const std::vector<Index>& rows,
                                   std::optional<Index> count) {
  if (rows.empty()) return {};
  return fit_clusters(job, samples, workspace, rows, count).clusters;
}

}  // namespace ulmus
