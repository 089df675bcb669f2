#include "graph/coding/neighbor_graphs.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/coding/lasso.hpp"
#include "graph/neighbors/approximate_neighbors.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

constexpr double kernel_code_alpha = 0.01;
// Beyond this many operations, the features borrow the components' neighbours.
constexpr double affordable_search = 2e10;
constexpr Index most_exact_rows = 20'000;

// Fills one row of weights after another, in parallel, and makes them a matrix.
SparseMatrix weigh_neighbors(const Neighbors& neighbors,
                             const std::function<void(Index, std::span<double>)>& weigh) {
  const Index n = neighbors.rows();
  Matrix<double> weights(n, neighbors.count());
  parallel_chunks(neighbors.count() > 0 ? n : 0, 128, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) weigh(row, weights.row(row));
  });
  return build_rows(n, n, n * neighbors.count(), [&](Index row, std::vector<Entry>& entries) {
    for (Index k = 0; k < neighbors.count(); ++k) {
      if (weights(row, k) != 0) entries.push_back({neighbors.indices(row, k), weights(row, k)});
    }
  });
}

double median_reach(const Neighbors& neighbors, Index count) {
  std::vector<double> reach;
  for (Index row = 0; row < neighbors.rows() && count > 0; ++row) {
    reach.push_back(neighbors.squared_distances(row, count - 1));
  }
  return positive_median(std::move(reach));
}

// The median squared distance to the farthest neighbour, measured in `source` on some of its rows.
double median_farthest(const RowSource& source, const Neighbors& neighbors) {
  std::vector<double> farthest;
  for (Index row = 0; row < source.rows(); row += source.rows() / 512 + 1) {
    const Matrix<double> gram = local_gram(source, row, neighbors.indices.row(row));
    farthest.push_back(gram.empty() ? 0 : std::ranges::max(gram.flat()));
  }
  return positive_median(std::move(farthest));
}

// A graph whose entries are to be raised to `power`, and whose rows then to sum to `mass`.
struct Ingredient {
  SparseMatrix graph;
  int power;
  double mass;
};

// Their sum, without the shares of a row that are below `least`.
SparseMatrix blend(const std::vector<Ingredient>& ingredients, double least) {
  Index n_entries = 0;
  for (const Ingredient& part : ingredients) n_entries += std::ssize(part.graph.values);
  const Index n = ingredients[0].graph.rows();
  return build_rows(n, n, n_entries, [&](Index row, std::vector<Entry>& entries) {
    for (const Ingredient& part : ingredients) {
      const auto raised = [&](double value) { return part.power == 2 ? square(value) : value; };
      double total = 0;
      for_each_in_row(part.graph, row, [&](auto /*j*/, double value) { total += raised(value); });
      for_each_in_row(part.graph, row, [&](auto j, double value) {
        if (raised(value) > least * total)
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

SparseMatrix gaussian_weights(const Neighbors& neighbors, Index count,
                              std::optional<double> width) {
  count = std::min(count, neighbors.count());
  const double squared_width = width ? square(*width) : median_reach(neighbors, count);
  return weigh_neighbors(neighbors, [&](Index row, std::span<double> weights) {
    for (Index k = 0; k < count; ++k) {
      weights[k] = std::exp(-neighbors.squared_distances(row, k) / (2 * squared_width));
    }
  });
}

SparseMatrix lle_weights(const Context& context, const RowSource& source,
                         const Neighbors& neighbors) {
  Progress progress(context, "LLE weights", source.rows());
  return weigh_neighbors(neighbors, [&](Index row, std::span<double> weights) {
    const double trace = sum(neighbors.squared_distances.row(row));
    std::ranges::fill(weights, 1);
    // Where all neighbours coincide with the row, equal weights rebuild it.
    if (const auto factor =
            Cholesky::factor(local_gram(source, row, neighbors.indices.row(row)), 1e-3 * trace)) {
      factor->solve(weights);
    }
    const double total = sum(weights);
    for (double& weight : weights) weight /= total;
    progress.advance();
  });
}

SparseMatrix kernel_codes(const Context& context, const RowSource& source,
                          const Neighbors& neighbors) {
  const Index count = neighbors.count();
  const double gamma = 1 / median_farthest(source, neighbors);
  Progress progress(context, "Local codes", source.rows());
  return weigh_neighbors(neighbors, [&](Index row, std::span<double> weights) {
    Matrix<double> kernel = local_gram(source, row, neighbors.indices.row(row));
    std::vector<double> distances(count);
    for (Index j = 0; j < count; ++j) distances[j] = kernel(j, j);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < count; ++j) {
        kernel(i, j) = gamma * std::min(2 * kernel(i, j) - distances[i] - distances[j], 0.0);
      }
    }
    const std::vector<double> no_bias(count * count);
    activate<double>(Activation::rbf, no_bias, kernel.flat());
    // Scaling the row's own kernel values scales its code, and keeps an outlier's from vanishing.
    const double nearest = std::ranges::min(distances);
    std::vector<double> similarity(count);
    for (Index j = 0; j < count; ++j) similarity[j] = std::exp(gamma * (nearest - distances[j]));
    solve_lasso({kernel_code_alpha, count}, kernel, similarity, weights);
    progress.advance();
  });
}

SparseMatrix fused_weights(const Context& context, const RowSource& features,
                           const RowSource& components, const FusedOptions& options) {
  const Index n = features.rows();
  const bool projected = components.cols() < features.cols();
  const auto search = n > most_exact_rows ? approximate_neighbors : nearest_neighbors;
  Neighbors candidates =
      search(context, components, std::max(options.candidates, options.neighbors));
  std::vector<Ingredient> parts;
  parts.push_back({gaussian_weights(candidates, options.neighbors, options.width), 1, 0.5});
  if (candidates.count() > options.candidates) {
    candidates = nearest_of(candidates, options.candidates);
  }
  parts.push_back({kernel_codes(context, components, candidates), 2, projected ? 1.0 : 2.0});
  if (projected) {
    if (square(static_cast<double>(n)) * static_cast<double>(features.cols()) < affordable_search) {
      candidates = nearest_neighbors(context, features, options.candidates);
    }
    parts.push_back({kernel_codes(context, features, candidates), 2, 1});
  }
  // The faintest edges are the longest, and the dearest to follow through a large memory.
  return blend(parts, n > most_exact_rows ? 0.01 : 0);
}

}  // namespace ulmus
