#include "graph/coding/neighbor_graphs.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/coding/lasso.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

// The lasso penalty, where the nearest neighbour has a kernel value of 1.
constexpr double kernel_code_alpha = 0.01;

// Fills one row of weights after another, in parallel, and makes them a matrix.
SparseMatrix weigh_neighbors(const Neighbors& neighbors,
                             const std::function<void(Index, std::span<double>)>& weigh) {
  const Index n = neighbors.rows();
  Matrix<double> weights(n, neighbors.count());
  parallel_each(neighbors.count() > 0 ? n : 0, 128,
                [&](Index row) { weigh(row, weights.row(row)); });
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
    const Matrix<float> gram = local_gram(source, row, neighbors.indices.row(row));
    farthest.push_back(gram.empty() ? 0 : std::ranges::max(gram.flat()));
  }
  return positive_median(std::move(farthest));
}

}  // namespace

SparseMatrix gaussian_weights(const Neighbors& neighbors, Index count, std::optional<double> width,
                              double min_weight) {
  count = std::min(count, neighbors.count());
  const double squared_width = width ? square(*width) : median_reach(neighbors, count);
  return weigh_neighbors(neighbors, [&](Index row, std::span<double> weights) {
    for (Index k = 0; k < count; ++k) {
      weights[k] = std::max(std::exp(-neighbors.squared_distances(row, k) / (2 * squared_width)),
                            min_weight);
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
    const Matrix<float> gram = local_gram(source, row, neighbors.indices.row(row));
    if (const auto factor = Cholesky::factor(converted<double>(gram.view()), 1e-3 * trace)) {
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
  const auto float_gamma =
      static_cast<float>(std::min<double>(gamma, std::numeric_limits<float>::max()));
  const std::vector<float> no_bias(count * count);
  Progress progress(context, "Local codes", source.rows());
  return weigh_neighbors(neighbors, [&](Index row, std::span<double> weights) {
    Matrix<float> gram = local_gram(source, row, neighbors.indices.row(row));
    std::vector<float> distances(count);
    for (Index j = 0; j < count; ++j) distances[j] = gram(j, j);
    for (Index i = 0; i < count; ++i) {
      const float to_row = distances[i];
#pragma omp simd
      for (Index j = 0; j < count; ++j)
        gram(i, j) = -float_gamma * std::abs(to_row + distances[j] - 2 * gram(i, j));
    }
    activate<float>(Activation::rbf, no_bias, gram.flat());
    const std::vector<double> kernel(gram.flat().begin(), gram.flat().end());
    // Scaling the row's own kernel values scales its code, and keeps an outlier's from vanishing.
    const double nearest = std::ranges::min(distances);
    std::vector<double> similarity(count);
    for (Index j = 0; j < count; ++j) similarity[j] = gamma * (nearest - distances[j]);
    take_exponentials(similarity);
    solve_lasso({kernel_code_alpha, count}, {kernel.data(), count, count}, similarity, weights);
    progress.advance();
  });
}

}  // namespace ulmus
