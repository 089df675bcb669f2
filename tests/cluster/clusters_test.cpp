#include "cluster/clusters.hpp"

#include <set>
#include <string>
#include <vector>

#include "cluster/cluster_count.hpp"
#include "cluster/eigenmap.hpp"
#include "cluster/text_words.hpp"
#include "core/sparse.hpp"
#include "fit/recipes.hpp"
#include "graph/propagation/laplacian.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

std::vector<Cluster> clusters_of(const Samples& samples, const std::vector<Index>& rows,
                                 std::optional<Index> count = {}) {
  const PlainJob job;
  return find_clusters(job, samples, Workspace(job, samples, {}, usual_inputs), rows, count);
}

// Whether each cluster has the rows of one of blobs()' classes, and no others.
bool are_blobs(const std::vector<Cluster>& clusters, Index size) {
  return std::ranges::all_of(clusters, [&](const Cluster& cluster) {
    return std::ranges::count(cluster.rows, cluster.rows[0] % 3, [](Index i) { return i % 3; }) ==
               size &&
           std::ssize(cluster.rows) == size;
  });
}

TEST(Eigenmap, SolvesThePlainEigenproblem) {
  const Dense x = blobs(150, 4, 0, 1.2).x;
  const PlainJob job{.options = {.n_hidden = 100}};
  const SparseMatrix weights = build_graph({}, x).weights;
  const MatrixRows<double> rows(x);
  const Eigenmap map = fit_eigenmap(job, rows, weights, 2);
  ASSERT_EQ(map.eigenvalues.size(), 6);
  EXPECT_LT(gap(network_outputs({}, map.network, rows), map.points), 1e-9);

  const Dense l = dense(laplacian(weights));
  const Dense d = plus(l, 1, dense(weights));
  const Dense ones(150, 1, 1);
  Dense h = Neurons<double>(map.network.layer).apply_all(rows);
  h = plus(h, -1 / trace(d), times(ones, times(times(flip(ones), d), h)));
  const Dense spread = times(flip(h), times(d, h));
  Dense roughness = times(flip(h), times(l, h));
  for (Index j = 0; j < 100; ++j) roughness(j, j) += 1e-5 * trace(spread) / 100;
  Dense identity(6, 6);
  Dense values(6, 6);
  for (Index j = 0; j < 6; ++j)
    std::tie(identity(j, j), values(j, j)) = std::pair(1, map.eigenvalues[j]);
  const Dense& b = map.network.output;
  EXPECT_LT(gap(times(roughness, b), times(times(spread, b), values)), 1e-6);
  EXPECT_LT(gap(times(flip(b), times(spread, b)), identity), 1e-6);

  // Inverse iteration finds the least eigenvalue.
  const Dense step = solve(roughness, 0, spread);
  Dense v = noise(100, 1);
  for (int k = 0; k < 500; ++k) v = plus(Dense(100, 1), map.eigenvalues[0], times(step, v));
  EXPECT_LT(gap(plus(Dense(100, 1), map.eigenvalues[0], times(step, v)), v), 1e-6);
}

TEST(ClusterCount, MergesPiecesThatShareMoreThanChanceWould) {
  // A ring of twelve nodes, in which every third link is weak.
  EntryRows ring(12);
  for (std::int32_t i = 0; i < 12; ++i) ring[i].push_back({(i + 1) % 12, i % 3 == 2 ? 0.01 : 1});
  EXPECT_EQ(count_clusters(symmetrized(compress(ring, 12)), all_indices(12), 12), 4);
}

TEST(Clusters, FindTheBlobsAndTheirNumber) {
  const Dense x = blobs(300, 4, 0).x;
  for (const std::optional<Index> count : {std::optional<Index>(), std::optional<Index>(3)}) {
    const std::vector<Cluster> clusters = clusters_of(x, all_indices(300), count);
    ASSERT_EQ(clusters.size(), 3);
    EXPECT_TRUE(are_blobs(clusters, 100));
    for (const Cluster& cluster : clusters) {
      EXPECT_EQ(cluster.keywords.at(0),
                "column " + std::to_string(cluster.rows[0] % 3 + 1) + " high");
    }
  }
}

TEST(Clusters, DivideAnySubset) {
  const Dense x = blobs(300, 4, 0).x;
  const std::vector<Cluster> two =
      clusters_of(x, indices_where(300, [](Index i) { return i % 3 > 0; }), 2);
  ASSERT_EQ(two.size(), 2);
  EXPECT_TRUE(are_blobs(two, 100));
  for (Index n = 0; n < 12; ++n) {
    for (const std::optional<Index> count : {std::optional<Index>(), std::optional<Index>(5)}) {
      const std::vector<Cluster> clusters = clusters_of(x, all_indices(n), count);
      std::vector<Index> rows;
      for (const Cluster& cluster : clusters)
        rows.insert(rows.end(), cluster.rows.begin(), cluster.rows.end());
      std::ranges::sort(rows);
      EXPECT_EQ(rows, all_indices(n));
      EXPECT_TRUE(!count || std::ssize(clusters) == std::min(n, *count)) << n;
      EXPECT_TRUE(std::ranges::is_sorted(clusters, std::greater(),
                                         [](const Cluster& one) { return one.rows.size(); }));
    }
  }
}

TEST(Clusters, PutTheMostTypicalRowFirstAndItsCopiesLast) {
  Dense x(6, 1);
  std::ranges::copy(std::vector{0.0, 5.0, 5.0, 5.0, 7.0, 9.0}, x.data());
  EXPECT_EQ(clusters_of(x, all_indices(6), 1).at(0).rows, (std::vector<Index>{1, 4, 5, 0, 2, 3}));
}

TEST(Keywords, AreFoldedWordsOrPairsOfCharacters) {
  EXPECT_EQ(distinct_words("My CARD, my card! 42 -- (C#)"),
            (std::set<std::string>{"c#", "card", "my"}));
  EXPECT_EQ(distinct_words("信用卡。退款"), (std::set<std::string>{"信用", "用卡", "退款"}));
}

}  // namespace
}  // namespace ulmus
