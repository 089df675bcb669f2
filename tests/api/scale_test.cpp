// The paths that only large inputs take, each against the one for small inputs.
#include "core/targets.hpp"
#include "features/components.hpp"
#include "graph/coding/neighbor_graphs.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "graph/propagation/laplacian.hpp"
#include "graph/propagation/propagation.hpp"
#include "learners/elm/ridge.hpp"
#include "learners/elm/shared_folds.hpp"
#include "linalg/kernels.hpp"
#include "plain.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(Scale, ApproximateNeighborsAreNearlyTheExactOnes) {
  const Dense x = noise(12'000, 8);
  const MatrixRows<double> rows(x);
  const Neighbors exact = nearest_neighbors({}, rows, 10);
  const Neighbors found = approximate_neighbors({}, rows, 10);
  Index n_found = 0;
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index k = 0; k < 10; ++k) {
      n_found += std::ranges::count(found.indices.row(i), exact.indices(i, k));
      ASSERT_DOUBLE_EQ(found.squared_distances(i, k),
                       squared_distance<double>(x.row(i), x.row(found.indices(i, k))));
    }
  }
  EXPECT_GT(ratio(n_found, 10 * x.rows()), 0.99);
}

TEST(Scale, ApproximateNeighborsCopeWithEqualRows) {
  const Dense x(700, 3, 1);
  const Neighbors found = approximate_neighbors({}, MatrixRows<double>(x), 5);
  for (Index i = 0; i < x.rows(); ++i) EXPECT_EQ(std::ranges::count(found.indices.row(i), i), 0);
  EXPECT_EQ(sum(found.squared_distances.flat()), 0);
}

TEST(Scale, SpreadingInFloat32MatchesFloat64) {
  const Dense x = noise(5000, 6);
  const SparseMatrix weights =
      symmetrized(gaussian_weights(nearest_neighbors({}, MatrixRows<double>(x), 30), 30, {}));
  for (const Index n_classes : {3, 7, 18}) {
    Dense seeds(x.rows(), n_classes);
    for (Index k = 0; k < n_classes; ++k) seeds(k, k) = 1;
    const double difference =
        gap(propagate({}, weights, seeds, {1.0 / 3, 0.01}),
            propagate({}, weights, seeds, {1.0 / 3, 0.01}, Precision::float64));
    EXPECT_GT(difference, 0);
    EXPECT_LT(difference, 1e-5);
  }
}

TEST(Scale, ManyClassesAreSpreadNearlyAsExactlyAsFew) {
  const Dense x = noise(1500, 6);
  const SparseMatrix weights =
      symmetrized(gaussian_weights(nearest_neighbors({}, MatrixRows<double>(x), 30), 30, {}));
  Dense seeds(x.rows(), 150);
  for (Index k = 0; k < seeds.cols(); ++k) seeds(k, k) = 1;
  const double difference =
      gap(propagate({}, weights, seeds, {1.0 / 3, 0.01}),
          Propagation({}, weights, seeds, {1.0 / 3, 0.01}, Precision::float64).scores());
  EXPECT_GT(difference, 1e-6);
  EXPECT_LT(difference, 3e-3);
}

TEST(Scale, ComponentsOfManyRowsAreThoseOfTheirCovariance) {
  Dense x = noise(5000, 40);
  for (Index i = 0; i < x.rows(); ++i) {
    x(i, 7) = 30 * x(i, 7) + 100;
    x(i, 3) *= 10;
  }
  const Projection projection = fit_components({}, MatrixRows<double>(x), {}, 2, 0);
  EXPECT_NEAR(projection.directions(7, 0), 1, 1e-3);
  EXPECT_NEAR(projection.directions(3, 1), 1, 1e-3);
}

TEST(Scale, ManyRowsAreLabelledInTheirOwnOrder) {
  const Blobs data = blobs(20'500, 4, 3);
  const Labeling result = label({}, data.x, data.labels, {.n_hidden = 100});
  EXPECT_EQ(share_right(result.transduction), 1);
  EXPECT_EQ(share_right(result.model.predict_proba(data.x)), 1);
}

TEST(Scale, SharedFoldsGiveTheScoresOfSeparateFits) {
  const Blobs data = blobs(900, 5, 850, 1);
  const Options options{
      .method = Method::elm, .n_hidden = 30, .C = {0.01, 1, 100}, .scale = Scale::none};
  const PlainJob job{options};
  const Targets targets = class_targets(data.labels);
  Random random(0, Stream::splits);
  const auto folds = stratified_folds(targets, 4, random);
  ASSERT_TRUE(can_share_folds(job, data.x, targets, 4));
  double seconds = 0;
  const auto scores = shared_fold_scores(job, data.x, targets, folds, seconds);
  for (std::size_t k = 0; k < folds.size(); ++k) {
    Labels others = data.labels;
    for (const Index row : folds[k]) others.indices[row] = unlabeled;
    const Model model = fit({}, data.x, others, options).model;
    EXPECT_LT(gap(scores[k], model.predict_proba(take(data.x, folds[k]))), 1e-6);
  }
  Dense gappy = data.x;
  gappy(5, 2) = not_a_number;
  EXPECT_FALSE(can_share_folds(job, gappy, targets, 4));
}

TEST(Scale, ASharedLeverageGivesNearlyTheLeaveOneOutError) {
  const Dense x = noise(5120, 20);
  const Dense targets = noise(5120, 1, 1);
  Random random(0, Stream::neurons);
  const HiddenLayer layer = random_layer(Activation::sigmoid, 20, 512, random);
  const auto error_with = [&](Index n_rows) {
    const MatrixRows<double> inputs(x.view().row_range(0, n_rows));
    const MatrixRows<double> outputs(targets.view().row_range(0, n_rows));
    const Context context;
    const RidgeFit fit =
        RidgeSolver(context, {layer, inputs, outputs}, true, all_indices(500)).solve(100);
    return squared_distance<double>(fit.held_out.flat(), targets.flat().first(500));
  };
  // One row fewer gets exact leverages. Without any, the error would be a fifth lower.
  EXPECT_NEAR(error_with(5120) / error_with(5119), 1, 0.02);
}

}  // namespace
}  // namespace ulmus
