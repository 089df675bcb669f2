// The unsupervised ELM: k-means on an eigenmap of the rows' graph.
#pragma once

#include <optional>
#include <vector>

#include "auto/workspace.hpp"
#include "learners/elm/network.hpp"
#include "ulmus/cluster.hpp"

namespace ulmus {

struct ClusterFit {
  std::vector<Cluster> clusters;  // The largest comes first.
  // It has an output for each cluster, and a row is in the one with the largest.
  Network network;
};

// Divides the `rows`, which rise, into `count` clusters, or into as many as their graph shows.
// There are never more clusters than distinct rows. The `workspace` is that of a group of the
// `samples`' columns. Keywords tell a cluster from the rest of these rows. There must be a row.
ClusterFit fit_clusters(const Job& job, const Samples& samples, const Workspace& workspace,
                        const std::vector<Index>& rows, std::optional<Index> count);

// Those clusters alone, of any number of rows.
std::vector<Cluster> find_clusters(const Job& job, const Samples& samples,
                                   const Workspace& workspace, const std::vector<Index>& rows,
                                   std::optional<Index> count);

}  // namespace ulmus
