#include "graph/neighbors/neighbors.hpp"

#include "core/sparse.hpp"
#include "graph/coding/neighbor_graphs.hpp"
#include "graph/neighbors/top_k.hpp"
#include "graph/propagation/laplacian.hpp"
#include "graph/propagation/propagation.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

double distance_between(const Dense& x, Index a, Index b) {
  double total = 0;
  for (Index j = 0; j < x.cols(); ++j) total += square(x(a, j) - x(b, j));
  return total;
}

void expect_nearest(const Dense& x, double tolerance) {
  const Neighbors found = nearest_neighbors({}, MatrixRows<double>(x), 5);
  for (Index i = 0; i < x.rows(); i += 37) {
    std::vector<Index> order = all_indices(x.rows());
    std::ranges::partial_sort(order, order.begin() + 6, {},
                              [&](Index j) { return distance_between(x, i, j); });
    for (Index k = 0; k < 5; ++k) {
      EXPECT_EQ(found.indices(i, k), order[k + 1]);
      EXPECT_NEAR(found.squared_distances(i, k), distance_between(x, i, order[k + 1]), tolerance);
    }
  }
}

TEST(Neighbors, MatchAFullSort) { expect_nearest(noise(2300, 6), 1e-6); }

TEST(Neighbors, OfWideRowsMatchAFullSort) { expect_nearest(noise(1100, 140), 1e-4); }

TEST(Neighbors, AreFoundWhereSixteenBitsCannotTellThemApart) {
  const Dense centers = noise(20, 140);
  Dense x = noise(1100, 140);
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.cols(); ++j) x(i, j) = centers(i % 20, j) + x(i, j) / 100;
  }
  const Neighbors found = nearest_neighbors({}, MatrixRows<double>(x), 5);
  for (Index i = 0; i < x.rows(); i += 37) {
    std::vector<double> distances;
    distances.reserve(x.rows());
    for (Index j = 0; j < x.rows(); ++j) distances.push_back(distance_between(x, i, j));
    std::ranges::sort(distances);
    EXPECT_NEAR(found.squared_distances(i, 4) / distances[5], 1, 0.01);
  }
}

TEST(TopK, TheApproximateOneHasTheBestAndFewOthers) {
  const Matrix<float> noisy = converted<float>(noise(1, 5003).view());
  std::vector<float> sorted(noisy.flat().begin(), noisy.flat().end());
  std::ranges::sort(sorted, std::greater());
  for (const std::span<const float> scores : {noisy.flat(), std::span<const float>(sorted)}) {
    const std::vector<std::int32_t> best = approximate_top_k(scores, 50, 0);
    EXPECT_EQ(std::ranges::count_if(best, [&](auto j) { return scores[j] > sorted[50]; }), 50);
    EXPECT_LE(best.size(), 100);
    EXPECT_EQ(approximate_top_k(scores, 50, sorted[20]).size(), 20);
  }
  EXPECT_EQ(approximate_top_k(std::vector<float>(999, 1), 50, 0).size(), 100);
}

TEST(Neighbors, GaussianWeightsFollowEquation12) {
  const Dense x = noise(20, 3);
  const Dense weights =
      dense(gaussian_weights(nearest_neighbors({}, MatrixRows<double>(x), 19), 19, 0.7));
  for (Index j = 1; j < 20; ++j) {
    EXPECT_NEAR(weights(0, j), std::exp(-distance_between(x, 0, j) / (2 * 0.49)), 1e-6);
  }
}

TEST(Neighbors, LleWeightsSumToOneAndRebuildTheRow) {
  const Dense x = noise(200, 2);
  const MatrixRows<double> rows(x);
  const Dense weights = dense(lle_weights({}, rows, nearest_neighbors({}, rows, 8)));
  EXPECT_LT(gap(times(weights, Dense(200, 1, 1)), Dense(200, 1, 1)), 1e-9);
  EXPECT_LT(gap(times(weights, x), x), 0.02);
}

// Many classes take only as many steps as a bound on the spectral radius asks for.
TEST(Propagation, SolvesItsLinearSystem) {
  for (const Index n_classes : {2, 70}) {
    const Index n = 40 + 2 * n_classes;
    const Dense x = noise(n, 3);
    const SparseMatrix weights =
        symmetrized(gaussian_weights(nearest_neighbors({}, MatrixRows<double>(x), 5), 5, {}));
    Dense seeds(n, n_classes);
    Dense system(n, n);
    const std::vector<double> sums = degrees(weights);
    for_each_entry(weights, [&](Index i, Index j, double weight) {
      system(i, j) = -weight / std::sqrt(sums[i] * sums[j]);
    });
    Dense sources(n, n_classes);
    for (Index row = 0; row < n_classes; ++row) {
      seeds(row, row) = 1;
      system(row, row) += 1.0 / 3;
      for (Index k = 0; k < n_classes; ++k)
        sources(row, k) = (seeds(row, k) - ratio(1, n_classes)) / 3;
    }
    EXPECT_LT(gap(propagate({}, weights, seeds, {1.0 / 3, 0.01}), solve(system, 1.01, sources)),
              1e-3);
  }
}

TEST(Propagation, ReachesTheMiddleOfALongPathButNoOtherComponent) {
  constexpr Index length = 5000;
  const SparseMatrix path =
      symmetrized(build_rows(length + 3, length + 3, 0, [](Index i, std::vector<Entry>& entries) {
        if (i != 0 && i != length) entries.push_back({static_cast<std::int32_t>(i - 1), 1});
      }));
  Dense seeds(length + 3, 2);
  seeds(0, 0) = seeds(length - 1, 1) = 1;
  const Dense scores = propagate({}, path, seeds, {1.0 / 3, 0.01});
  for (Index i = 0; i < length / 2 - 50; ++i) {
    ASSERT_GT(scores(i, 0), 0);
    ASSERT_GT(scores(length - 1 - i, 1), 0);
  }
  for (Index i = length; i < length + 3; ++i) EXPECT_EQ(scores(i, 0), 0);
}

}  // namespace
}  // namespace ulmus
