// What `auto` chooses, and the parts that it chooses with.
#include <set>

#include "auto/stacking.hpp"
#include "core/sparse.hpp"
#include "features/relevance.hpp"
#include "graph/propagation/diffusion.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

std::string notes_of(const Labeling& result) {
  std::string text;
  for (const Message& message : result.summary.messages) {
    if (message.code == MessageCode::note) text += to_text(message) + '\n';
  }
  return text;
}

Index class_size(const Labeling& result, std::int32_t index) {
  return std::ranges::count(most_probable(result.transduction), index);
}

// 400 points along a strip, with a label near each end. The gap is after the first `n_left`.
Blobs strip(Index n_left, double gap) {
  Blobs data{noise(400, 2), {{"left", "right"}, std::vector(400, unlabeled)}};
  for (Index i = 0; i < 400; ++i) data.x(i, 0) = ratio(i, 20) + (i < n_left ? 0 : gap);
  data.labels.indices[10] = 0;
  data.labels.indices[390] = 1;
  return data;
}

TEST(Auto, GivesTheClassesTheirKnownSizes) {
  const Blobs data = strip(0, 0);
  Options options{.scale = Scale::none};
  EXPECT_NEAR(class_size(label({}, data.x, data.labels, options), 0), 200, 20);
  set_option(options, "class_prior", "Left=1, right=3");
  EXPECT_NEAR(class_size(label({}, data.x, data.labels, options), 0), 100, 10);
  set_option(options, "class_prior", "left=1");
  EXPECT_ERROR(label({}, data.x, data.labels, options), "lacks the class 'right'");
  set_option(options, "class_prior", "left=1,r,t=1");
  EXPECT_ERROR(label({}, data.x, data.labels, options), "names 'r,t'");
  for (const char* text : {"", "left", "a=0", "a=nan", "a=1,a=2", "a=1,b"}) {
    EXPECT_THROW(set_option(options, "class_prior", text), OptionError) << text;
  }
}

TEST(Auto, DoesNotBalanceAcrossAGap) {
  const Blobs data = strip(60, 3);
  const Labeling result = label({}, data.x, data.labels, {.scale = Scale::none});
  EXPECT_EQ(class_size(result, 0), 60);
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "equal size", notes_of(result));
}

TEST(Auto, LetsNearlyEqualClassesKeepTheirSizes) {
  const Blobs data = strip(195, 3);
  const Labeling result = label({}, data.x, data.labels, {.scale = Scale::none});
  EXPECT_EQ(class_size(result, 0), 195);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "equal size", notes_of(result));
}

TEST(Auto, GivesNoWeightToAGraphThatIgnoresTheClasses) {
  const Blobs data = blobs(300, 6, 90);
  EntryRows ring(300);
  for (std::int32_t i = 0; i < 300; ++i) ring[i].push_back({(i + 1) % 300, 1});
  const SparseMatrix graph = compress(ring, 300);
  EXPECT_EQ(share_right(label({}, data.x, data.labels, {}, &graph).transduction), 1);
}

TEST(Auto, ListsTheLabelsThatTheRestContradict) {
  for (const Index n_labeled : {60, 150}) {
    Blobs data = blobs(150, 4, n_labeled);
    EXPECT_TRUE(label({}, data.x, data.labels).contradicted.empty());
    data.labels.indices[7] = 0;
    EXPECT_EQ(label({}, data.x, data.labels).contradicted, std::vector<Index>{7});
  }
}

TEST(Auto, TakesRootsOfCountsAlone) {
  Blobs data = blobs(60, 40, 9, 1.5);
  Dense counts = data.x;
  for (double& value : data.x.flat()) value += 1;
  std::ranges::transform(data.x.flat(), counts.data(), square);
  for (double& value : data.x.flat()) value -= 1;
  const Labeling of_counts = label({}, counts, data.labels);
  const Labeling of_signed = label({}, data.x, data.labels);
  EXPECT_LT(gap(of_counts.transduction, of_signed.transduction), 1e-3);
  const Model loaded = Model::load(of_counts.model.to_bytes());
  EXPECT_LT(gap(loaded.predict_proba(counts), of_signed.model.predict_proba(data.x)), 1e-3);
}

TEST(Stacking, RecoversTheWeightsThatMadeTheTruth) {
  const std::vector<Dense> scores{noise(500, 3, 1), noise(500, 3, 2), noise(500, 3, 3)};
  Dense truth = plus(plus(scores[0], 2, scores[0]), -1, scores[2]);
  softmax_rows(1, truth);
  const auto fitted = [&](double deviation, std::vector<double> shared = {0, 0, 0}) {
    const Minimum best = stacking_weights(Loss::cross_entropy, {scores, truth},
                                          {{1, 1, 1}, deviation, std::move(shared)});
    EXPECT_TRUE(best.converged);
    return best.point;
  };
  EXPECT_EQ(fitted(100)[2], 0);
  truth = plus(scores[1], 3, scores[0]);
  softmax_rows(1, truth);
  EXPECT_NEAR(fitted(100)[0], 3, 1e-3);
  EXPECT_NEAR(fitted(100)[1], 1, 1e-3);
  EXPECT_NEAR(fitted(1e-4)[0], 1, 1e-3);
  // A narrow prior still lets the weights rise in their shared direction.
  const std::vector<double> risen = fitted(1e-4, {1e4, 1e4, 0});
  EXPECT_GT(risen[0], 1.1);
  EXPECT_NEAR(risen[0], risen[1], 1e-3);
}

TEST(Stacking, FindsTheMeanThatMadeTheValues) {
  const std::vector<Dense> values{noise(500, 1, 1), noise(500, 1, 2), noise(500, 1, 3)};
  const Dense truth =
      plus(weighted_sum(values, std::vector{0.7, 0.3, 0.0}), 0.01, noise(500, 1, 4));
  const Minimum best =
      stacking_weights(Loss::squared, {values, truth, std::vector(500, 1.0)}, {{0.2, 0.4, 0.4}, 1});
  EXPECT_NEAR(best.point[0], 0.7, 0.005);
  EXPECT_EQ(best.point[2], 0);
  EXPECT_DOUBLE_EQ(sum(best.point), 1);
}

TEST(Diffusion, IsAPowerOfTheWalk) {
  const SparseMatrix weights = compress({{{1, 1}, {2, 3}}, {{0, 1}}, {{0, 3}}, {}}, 4);
  Dense walk(4, 4);
  walk(0, 1) = 0.25;
  walk(0, 2) = 0.75;
  walk(1, 0) = walk(2, 0) = walk(3, 3) = 1;
  const Dense values = noise(4, 17);
  EXPECT_LT(gap(RandomWalk(weights).diffuse({}, values, 2), times(walk, times(walk, values))),
            1e-6);
}

TEST(Diffusion, ARoughOneIsWithinAFewPerCent) {
  const SparseMatrix path = symmetrized(build_rows(99, 99, 0, [](Index i, std::vector<Entry>& row) {
    if (i > 0) row.push_back({static_cast<std::int32_t>(i - 1), static_cast<double>(1 + i % 3)});
  }));
  Dense values(99, 1);
  for (Index i = 40; i < 50; ++i) values(i, 0) = 1;
  const RandomWalk walk(path);
  for (Index steps = 1; steps <= 20; ++steps) {
    EXPECT_LT(gap(walk.diffuse({}, values, steps, true), walk.diffuse({}, values, steps)),
              steps <= 4 ? 1e-12 : 0.04);
  }
}

TEST(Relevance, ShrinksAColumnThatNoOtherPredicts) {
  Dense x = noise(2000, 4);
  for (Index i = 0; i < x.rows(); ++i) {
    x(i, 1) = -x(i, 0);
    x(i, 3) -= x(i, 2);
  }
  const Dense before = x;
  // The last two features are one column's, and so do not vouch for each other.
  weigh_by_relevance(x, std::vector<Index>{0, 1, 2, 2});
  const auto factor = [&](Index j) { return (x(0, j) - x(1, j)) / (before(0, j) - before(1, j)); };
  EXPECT_NEAR(factor(2) / factor(0), 0.1, 1e-3);
  EXPECT_NEAR(factor(3), factor(2), 1e-9);
}

TEST(Suggest, CoversEveryClusterThatLacksALabel) {
  for (const Index n_labeled : {0, 1, 2}) {
    const Blobs data = blobs(150, 4, n_labeled, 8);
    std::set<Index> clusters;
    for (const Index row : suggest({}, data.x, data.labels, 3 - n_labeled).rows)
      clusters.insert(row % 3);
    EXPECT_EQ(std::ssize(clusters), 3 - n_labeled);
    EXPECT_EQ(*clusters.begin(), n_labeled);
  }
}

TEST(Suggest, NeverOffersALabelledRowOrACopy) {
  const Blobs data = blobs(12, 4, 4);
  std::vector<Index> twice;
  twice.reserve(24);
  for (Index i = 0; i < 24; ++i) twice.push_back(i % 12);
  Labels labels = data.labels;
  labels.indices.resize(24, unlabeled);
  std::vector<Index> rows = suggest({}, take(data.x, twice), labels, 50).rows;
  std::ranges::sort(rows);
  EXPECT_EQ(rows, (std::vector<Index>{4, 5, 6, 7, 8, 9, 10, 11}));
  EXPECT_EQ(suggest({}, data.x, data.labels, 50, Selection::random).rows, rows);
  EXPECT_EQ(suggest({}, Dense(12, 4), blobs(12, 4, 0).labels, 5).rows, std::vector<Index>{0});
  EXPECT_ERROR(suggest({}, data.x, blobs(12, 4, 12).labels, 5), "every row has a label");
}

}  // namespace
}  // namespace ulmus
