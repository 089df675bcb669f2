#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "trust/coverage.hpp"
#include "trust/entities.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

Matrix<float> uniform_points(Index n_rows, Random& random) {
  Matrix<float> points(n_rows, 5);
  for (float& value : points.flat()) value = static_cast<float>(random.uniform());
  return points;
}

// Twelve entities of three rows. The last is all of class 2.
Targets labels_of_entities() {
  Targets targets{ClassTargets{{"a", "b", "c"}}};
  for (Index row = 0; row < 36; ++row) {
    targets.classes().indices.push_back(row % 12 == 11 ? 2
                                                       : static_cast<std::int32_t>(row % 5 % 2));
    targets.provenance.push_back({.entity = row % 12});
  }
  return targets;
}

TEST(Folds, KeepEntitiesWholeAndLeaveOutAClassOfOne) {
  const Targets targets = labels_of_entities();
  Index n_held = 0;
  for (const std::vector<Index>& fold : inner_folds(targets, 0)) {
    EXPECT_EQ(whole_entities(targets, fold), fold);
    EXPECT_EQ(unlabeled_rows(known_without(targets, {fold.data(), 1})).size(), 3U);
    n_held += std::ssize(fold);
  }
  EXPECT_EQ(n_held, 33);
  EXPECT_DOUBLE_EQ(untested_shares(targets)[2], 1.0 / 12);
}

TEST(Folds, ComeAfterAllThatPredictsThem) {
  Targets targets = labels_of_entities();
  const auto time_of = [](Index row) { return (35 - row) / 2; };
  for (Index row = 0; row < 36; ++row) targets.provenance[row] = {.time = time_of(row)};
  const std::vector<std::vector<Index>> folds = inner_folds(targets, 0);
  EXPECT_EQ(folds.size(), 5U);
  for (const std::vector<Index>& fold : folds) {
    const std::vector<Index> known = labeled_rows(known_without(targets, fold));
    EXPECT_EQ(time_of(known.front()) + 1, time_of(fold.back()));
  }
}

TEST(Entities, CountAsFewerWhenTheyDifferInSize) {
  const Targets targets = labels_of_entities();
  EXPECT_EQ(count_independent(targets, all_indices(36)), 12);
  EXPECT_EQ(count_independent(targets, {0, 12, 24, 1, 1}), 2);  // 4^2 / (3^2 + 1), rounded.
}

TEST(Entities, AreFoundAmongRepeatsAndNotInAFairSample) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, Stream::samples);
    const Matrix<float> others = uniform_points(500, random);
    Matrix<float> labels = uniform_points(60, random);
    Entities fair(60);
    join_close_labels(labels, others, fair);
    EXPECT_EQ(fair.firsts(), all_indices(60));

    for (Index row = 30; row < 60; ++row) {
      std::ranges::copy(labels.row(row - 30), labels.row(row).begin());
      labels(row, 0) += 0.01F;
    }
    Entities repeated(60);
    join_close_labels(labels, others, repeated);
    const std::vector<Index> firsts = repeated.firsts();
    EXPECT_TRUE(std::equal(firsts.begin(), firsts.begin() + 30, firsts.begin() + 30));
  }
}

TEST(Coverage, SeldomDoubtsAFairSampleAndMeasuresAMissingRegion) {
  Index n_false_alarms = 0;
  std::vector<double> uncovered_shares;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, Stream::samples);
    CoverageSample sample{uniform_points(100, random), all_indices(100),
                          std::vector<double>(100, 1), 100, uniform_points(400, random)};
    n_false_alarms += fit_coverage(sample, 100, 0.025).uncovered_share > 0 ? 1 : 0;

    for (Index row = 0; row < 100; ++row) sample.others(row, 2) += 2;
    const CoverageFit fit = fit_coverage(sample, 100, 0.025);
    uncovered_shares.push_back(fit.uncovered_share);
    EXPECT_EQ(std::count(fit.covers.begin(), fit.covers.begin() + 100, Cover::outlier), 100);
    const std::vector<double> scores = remoteness(fit.coverage, sample.others);
    for (Index row = 0; row < 400; ++row)
      ASSERT_EQ(fit.coverage.cover_at(scores[row]), fit.covers[row]);
  }
  EXPECT_LE(n_false_alarms, 3);
  EXPECT_GE(std::ranges::min(uncovered_shares), 0.25);
  EXPECT_NEAR(quantile(uncovered_shares, 0.5), 0.25, 0.03);
}

}  // namespace
}  // namespace ulmus
