#include "learners/elm/iterative_ridge.hpp"

#include "linalg/kernels.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

// A smooth target, a noisy one and one of zeros.
struct TallProblem {
  TallProblem() {
    for (Index i = 0; i < x.rows(); ++i) {
      t(i, 0) = std::sin(2 * x(i, 0)) + t(i, 0) / 10;
      t(i, 2) = 0;
    }
  }

  Dense x = noise(3001, 20);
  Dense t = noise(3001, 3, 1);
  HiddenLayer layer = drawn_layer(20, 150);
  MatrixRows<double> inputs{x};
  MatrixRows<double> outputs{t};
  Context context;
};

TEST(IterativeRidge, MatchesTheNormalEquationsWithAndWithoutWeights) {
  const TallProblem p;
  const Dense h = hidden(p.layer, p.x);
  const std::vector<Index> validation_rows{0, 17, 3000};
  std::vector<double> uneven;
  uneven.reserve(p.x.rows());
  for (Index i = 0; i < p.x.rows(); ++i) uneven.push_back(i % 4 == 0 ? 3 : 0.5);
  for (const std::vector<double>& weights : {std::vector<double>(), uneven}) {
    const RidgeProblem problem{p.layer, p.inputs, p.outputs, weights};
    const std::optional<RidgeFit> fit = solve_by_iterating(p.context, problem, 10, validation_rows);
    ASSERT_TRUE(fit);
    const RidgeFit exact = RidgeSolver(p.context, problem, true, validation_rows).solve(10);
    const Dense expected = times(h, exact.output);
    const auto error = squared_distance<double>(times(h, fit->output).flat(), expected.flat());
    EXPECT_LT(std::sqrt(error / squared_norm<double>(expected.flat())), 0.003);
    // The mean leverage takes the outputs most of the way to those of the refits.
    if (!weights.empty()) continue;
    EXPECT_LT(gap(fit->held_out, exact.held_out),
              gap(take(expected, validation_rows), exact.held_out) / 2);
  }
}

// Rows that the sample misses make steps that gain almost nothing, long before the minimum.
TEST(IterativeRidge, IsRightOrGivesUpWithAFewFarOrHeavyRows) {
  Index n_solved = 0;
  for (const double size : {30.0, 1e3, 1e5}) {
    for (const bool heavy : {false, true}) {
      TallProblem p;
      std::vector<double> weights(p.x.rows(), 1);
      if (!heavy) p.layer.activation = Activation::relu;
      for (Index i = 0; i < 3; ++i) {
        weights[i] = heavy ? size : 1;
        for (double& value : p.x.row(i)) value *= heavy ? 1 : size;
      }
      const RidgeProblem problem{p.layer, p.inputs, p.outputs, weights};
      const std::optional<RidgeFit> fit = solve_by_iterating(p.context, problem, 0.1, {});
      if (!fit) continue;
      ++n_solved;
      const Dense h = Neurons<double>(p.layer).apply_all(p.inputs);
      const Dense exact = RidgeSolver(p.context, problem, true).solve(0.1).output;
      EXPECT_LT(gap(times(h, fit->output), times(h, exact)), 0.01) << size << heavy;
    }
  }
  EXPECT_GE(n_solved, 3);
}

TEST(IterativeRidge, GivesUpWhereRoundingWouldShow) {
  const TallProblem p;
  EXPECT_FALSE(solve_by_iterating(p.context, {p.layer, p.inputs, p.outputs}, 1e6, {}));
}

TEST(IterativeRidge, GivesUpWhenTheSampleMissesWhatMatters) {
  const TallProblem p;
  std::vector<double> weights;
  weights.reserve(p.x.rows());
  for (Index i = 0; i < p.x.rows(); ++i) weights.push_back(i % 15 == 0 ? 100 : 1e-6);
  EXPECT_FALSE(solve_by_iterating(p.context, {p.layer, p.inputs, p.outputs, weights}, 10, {}));
}

TEST(IterativeRidge, IsChosenForTallWideFitsThatFitInMemory) {
  const Dense x = noise(7000, 5);
  const Dense t = noise(7000, 1, 1);
  const MatrixRows<double> inputs(x);
  const MatrixRows<double> outputs(t);
  const auto chosen = [&](Index n_hidden, double c, const Context& context = {}) {
    return is_worth_iterating(context, {drawn_layer(5, n_hidden), inputs, outputs}, c);
  };
  EXPECT_TRUE(chosen(650, 1));
  EXPECT_FALSE(chosen(300, 1));
  EXPECT_FALSE(chosen(800, 1));
  EXPECT_FALSE(chosen(650, infinity));
  EXPECT_FALSE(chosen(650, 1e-40));
  EXPECT_FALSE(chosen(650, 1, {.max_memory = 30'000'000}));
}

}  // namespace
}  // namespace ulmus
