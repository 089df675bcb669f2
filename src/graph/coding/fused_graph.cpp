#include "graph/coding/fused_graph.hpp"

#include <vector>

#include "core/arrays.hpp"
#include "core/sparse.hpp"
#include "graph/coding/neighbor_graphs.hpp"
#include "graph/neighbors/neighbors.hpp"

namespace ulmus {
namespace {

// Beyond this many operations, the features borrow the components' neighbours.
constexpr double max_search_operations = 2e10;
// Exact search is quadratic, so more rows get the approximate one.
constexpr Index max_exact_rows = 20'000;
// Such a large graph also drops the codes below this share of a row's weight. They are the longest
// edges, and the dearest to follow through a large memory.
constexpr double min_code_share = 0.01;
// Its Gaussian edges all stay, with at least this weight, or rows in thin regions would be cut off.
constexpr double min_gaussian_weight = 1e-10;

// A graph whose entries are to be raised to `power`, and whose rows then to sum to `mass`,
// without the shares of a row that are below `min_share`.
struct WeightedGraph {
  SparseMatrix graph;
  int power;
  double mass;
  double min_share = 0;
};

SparseMatrix weighted_union(const std::vector<WeightedGraph>& graphs) {
  Index n_entries = 0;
  for (const WeightedGraph& part : graphs) n_entries += std::ssize(part.graph.values);
  const Index n = graphs[0].graph.rows();
  return build_rows(n, n, n_entries, [&](Index row, std::vector<Entry>& entries) {
    for (const WeightedGraph& part : graphs) {
      const auto raised = [&](double value) { return part.power == 2 ? square(value) : value; };
      double total = 0;
      for_each_in_row(part.graph, row, [&](auto /*j*/, double value) { total += raised(value); });
      for_each_in_row(part.graph, row, [&](auto j, double value) {
        if (raised(value) > part.min_share * total)
          entries.push_back({j, part.mass * (raised(value) / total)});
      });
    }
  });
}

Neighbors nearest_of(const Neighbors& neighbors, Index count) {
  return {converted<std::int32_t>(neighbors.indices.view().col_range(0, count)),
          converted<double>(neighbors.squared_distances.view().col_range(0, count))};
}

}  // namespace

SparseMatrix fused_weights(const Context& context, const RowSource& features,
                           const RowSource& components, const FusedOptions& options) {
  const Index n = features.rows();
  const bool projected = components.cols() < features.cols();
  const bool is_large = n > max_exact_rows;
  const double min_share = is_large ? min_code_share : 0;
  const auto search = is_large ? approximate_neighbors : nearest_neighbors;
  Neighbors candidates =
      search(context, components, std::max(options.candidates, options.neighbors));
  std::vector<WeightedGraph> parts;
  parts.push_back({gaussian_weights(candidates, options.neighbors, options.width,
                                    is_large ? min_gaussian_weight : 0),
                   1, 0.5});
  if (candidates.count() > options.candidates) {
    candidates = nearest_of(candidates, options.candidates);
  }
  // Among so many rows, codes on the components add nothing to those on the features.
  const double mass = projected && !is_large ? 1 : 2;
  if (!projected || !is_large)
    parts.push_back({kernel_codes(context, components, candidates), 2, mass, min_share});
  if (projected) {
    if (square(static_cast<double>(n)) * static_cast<double>(features.cols()) <
        max_search_operations) {
      candidates = nearest_neighbors(context, features, options.candidates);
    }
    parts.push_back({kernel_codes(context, features, candidates), 2, mass, min_share});
  }
  return weighted_union(parts);
}

}  // namespace ulmus
