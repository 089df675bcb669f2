// Clusters of rows that have no labels. docs/clusters.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

struct Cluster {
  std::vector<Index> rows{};  // The most typical comes first.
  // Its texts' keywords, or telling columns such as "age high". Images have none.
  std::vector<std::string> keywords{};
};

struct Clustering {
  // Its classes are the clusters, named from "1". Model::predict_proba gives a row 1 for its
  // cluster, or NaN throughout if it is empty or far from all of them.
  Model model;
  Summary summary;
  std::vector<Cluster> clusters;  // The largest comes first.
  // For each row, a position in `clusters`, or `unlabeled` if its text or image is missing.
  std::vector<std::int32_t> indices;
  // For each cluster, its most typical rows as a person would look them up: by their images' paths,
  // or else by their numbers from 1.
  std::vector<std::vector<std::string>> examples;
};

// The unsupervised ELM. It chooses the number of clusters unless it is given one. Options::n_hidden
// and the options of the features and the graph apply.
ULMUS_API Clustering cluster(const Context& context, const Samples& samples,
                             std::optional<Index> n_clusters = {}, const Options& options = {});

// Whether the model is one of cluster()'s.
ULMUS_API bool is_clustering(const Model& model);

}  // namespace ulmus
