#include "auto/shortlist.hpp"

#include "auto/sinkhorn.hpp"
#include "auto/tuning.hpp"
#include "core/sparse.hpp"
#include "graph/propagation/diffusion.hpp"
#include "graph/propagation/laplacian.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

constexpr Index n_ring_classes = 200;

// Three nodes of each class lie in turn on a ring, and a class's score falls with the distance.
Dense ring_scores() {
  Dense scores = noise(3 * n_ring_classes, n_ring_classes);
  for (Index i = 0; i < scores.rows(); ++i) {
    for (Index k = 0; k < n_ring_classes; ++k) {
      const Index apart = std::abs(i / 3 - k);
      scores(i, k) -= static_cast<double>(std::min(apart, n_ring_classes - apart));
    }
  }
  return scores;
}

TEST(Shortlist, HoldsEachNodesLikeliestClasses) {
  const Dense scores = ring_scores();
  const Shortlist shortlist(scores);
  const Dense listed = shortlist.listed(scores);
  ASSERT_EQ(listed.cols(), tuning::listed_classes);
  for (Index i = 0; i < scores.rows(); ++i) {
    const double min_listed = std::ranges::min(listed.row(i)) - 1e-5;
    EXPECT_LE(std::ranges::count_if(scores.row(i),
                                    [&](double score) { return score > min_listed + 2e-5; }),
              tuning::listed_classes - 1);
  }
  EXPECT_EQ(shortlist.best_classes(listed), most_probable(scores));
  EXPECT_LT(gap(shortlist.completed(listed, scores, 1), scores), 1e-6);
  const std::vector<std::int32_t> given(scores.rows(), 7);
  EXPECT_EQ(sum(Shortlist(scores, given).indicators(given, 1).flat()), scores.rows());
  EXPECT_TRUE(Shortlist(noise(5, tuning::max_unlisted_classes)).has_all());
}

TEST(Shortlist, DiffusesAsAllClassesDoWhereNoneIsDropped) {
  const Dense scores = ring_scores();
  const Index n = scores.rows();
  const SparseMatrix ring = symmetrized(build_rows(n, n, n, [&](Index i, std::vector<Entry>& row) {
    if (i > 1) row.push_back({static_cast<std::int32_t>(i - 1), static_cast<double>(1 + i % 4)});
  }));
  const Shortlist shortlist(scores);
  const std::vector<std::int32_t> classes = most_probable(scores);
  Dense listed = shortlist.indicators(classes, 8);
  for (int step = 0; step < 3; ++step) listed = shortlist.averaged(ring, listed);
  const Dense all = Shortlist(n_ring_classes).indicators(classes, 8);
  EXPECT_LT(gap(listed, shortlist.listed(RandomWalk(ring).diffuse({}, all, 3))), 1e-12);
}

TEST(Shortlist, GivesSinkhornTheSameShifts) {
  Dense scores = ring_scores();
  const Shortlist shortlist(scores);
  Dense listed = shortlist.listed(scores);
  const Nodes nodes{all_indices(scores.rows()), all_indices(scores.rows())};
  const std::vector shares(n_ring_classes, ratio(1, n_ring_classes));
  shift_to_shares(listed, shortlist, nodes, shares);
  shift_to_shares(scores, Shortlist(n_ring_classes), nodes, shares);
  EXPECT_LT(gap(listed, shortlist.listed(scores)), 1e-9);
}

}  // namespace
}  // namespace ulmus
