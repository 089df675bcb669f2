#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "graph/neighbors/layout.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "trust/acceptance.hpp"
#include "trust/conformal.hpp"
#include "trust/held_out.hpp"
#include "trust/significance.hpp"
#include "trust/tag_acceptance.hpp"

namespace ulmus {
namespace {

TEST(CrossFitting, GivesNoRowAResultThatWasFittedToIt) {
  const Matrix<double> times_fitted = cross_fitted(23, 1, [](const std::vector<Index>& rows) {
    Matrix<double> results(23, 1, 1);
    for (const Index row : rows) ++results(row, 0);
    return results;
  });
  EXPECT_EQ(times_fitted, Matrix<double>(23, 1, 1));
}

TEST(SignTest, HasTheBinomialsCriticalValues) {
  EXPECT_FALSE(wins_clearly(0, 0));
  EXPECT_FALSE(wins_clearly(5, 0));
  EXPECT_TRUE(wins_clearly(6, 0));
  EXPECT_FALSE(wins_clearly(60, 40));
  EXPECT_TRUE(wins_clearly(61, 39));
}

TEST(Correctness, LearnsThatOneClassIsOverconfident) {
  std::vector<Prediction> predictions;
  std::vector<std::int32_t> truth;
  for (Index i = 0; i < 1000; ++i) {
    predictions.insert(predictions.end(), {{0, 0.9}, {1, 0.9}});
    truth.insert(truth.end(), {i % 10 < 9 ? 0 : 2, i % 10 < 6 ? 1 : 2});
  }
  const Correctness correctness(predictions, truth, 1, 3);
  EXPECT_NEAR(correctness.chance({0, 0.9}), 0.9, 0.01);
  EXPECT_NEAR(correctness.chance({1, 0.9}), 0.6, 0.01);
  // One deviation is the binomial's.
  EXPECT_NEAR(correctness.chance({1, 0.9}) - correctness.chance({1, 0.9}, 1),
              std::sqrt(0.6 * 0.4 / 1000), 0.001);
  Matrix<double> rows(2, 3, 0.05);
  rows(0, 0) = rows(1, 1) = 0.9;
  const Matrix<double> thresholds = acceptance_thresholds(correctness, predictions, 3, 0);
  EXPECT_EQ(accepted_rows(thresholds, predictions_of(rows), 0.8), (std::vector{true, false}));
  EXPECT_EQ(accepted_rows(thresholds, predictions_of(rows), 0.999), (std::vector{false, false}));
}

TEST(Acceptance, TheLeastConfidenceHasTheRateForItsBound) {
  std::vector<Prediction> predictions(1000, {0, 0.9});
  std::vector<std::int32_t> truth(1000);
  std::fill_n(truth.begin(), 200, 1);
  const Correctness correctness(predictions, truth, 1, 1);
  const double least = least_confidence(correctness, 0.8, 0);
  EXPECT_GT(least, 0.9);
  EXPECT_NEAR(correctness.chance({0, least}, 1.2816), 0.8, 1e-4);
  EXPECT_GT(least_confidence(correctness, 0.999, 0), 1);
}

TEST(Acceptance, TheDoubtfulTagsAreTheFewestThatLeaveTheRestSureEnough) {
  const std::vector<double> confidences =
      tag_confidences(std::vector{0.1, 0.4, 0.99, 0.2}, std::vector{0.3, 0.3, 0.3, 0.3});
  EXPECT_EQ(doubtful_tags(confidences, 0.28), std::vector<Index>());
  EXPECT_EQ(doubtful_tags(confidences, 0.7), std::vector<Index>{1});
  EXPECT_EQ(doubtful_tags(confidences, 0.72), (std::vector<Index>{1, 3}));
  EXPECT_EQ(doubtful_tags(confidences, 2), (std::vector<Index>{1, 3, 0, 2}));
}

TEST(ErrorScale, RestoresWhatItStabilises) {
  for (const double growth : {0.05, 1.0, 20.0}) {
    const ErrorScale scale{-3, 5, growth};
    for (const double value : {-10.0, -3.0, 0.5, 5.0, 40.0}) {
      EXPECT_NEAR(scale.restored(scale.stabilized(value)), value, 1e-9);
      const double slope = (scale.stabilized(value + 1e-7) - scale.stabilized(value)) / 1e-7;
      EXPECT_NEAR(slope * scale.size(value), 1.0 / 8, 1e-5);
    }
  }
}

TEST(Conformal, TakesTheRankThatCoversANewRow) {
  const Errors errors{.scores = {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  EXPECT_EQ(labels_to_cover(0.9), 9);
  EXPECT_EQ(conformal_interval(errors, 0, 0.9), (std::array{-9.0, 9.0}));
  EXPECT_EQ(conformal_interval(errors, 0, 0.51), (std::array{-6.0, 6.0}));
}

TEST(Layout, KeepsClustersApart) {
  Random random(0, Stream::samples);
  Matrix<double> points(300, 6);
  for (double& value : points.flat()) value = random.uniform();
  for (Index i = 0; i < points.rows(); ++i) points(i, i % 6) += 3;
  const Matrix<double> positions = plane_layout({}, MatrixRows<double>(points), 0);
  const Neighbors nearest = nearest_neighbors({}, MatrixRows<double>(positions), 1);
  for (Index i = 0; i < points.rows(); ++i) EXPECT_EQ(nearest.indices(i, 0) % 6, i % 6);
}

}  // namespace
}  // namespace ulmus
