#include "learners/elm/ridge.hpp"

#include "linalg/kernels.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

struct Problem {
  Problem(Index rows, Index cols, Index n_hidden)
      : x(noise(rows, cols)), t(noise(rows, 2, 1)), layer(drawn_layer(cols, n_hidden)) {}

  RidgeFit fit(double c, bool float64, RidgeForm form,
               const std::vector<Index>& validation_rows = {}) const {
    const MatrixRows<double> inputs(x);
    const MatrixRows<double> outputs(t);
    const Context context;
    return RidgeSolver(context, {layer, inputs, outputs}, float64, validation_rows, form).solve(c);
  }

  Dense x;
  Dense t;
  HiddenLayer layer;
};

TEST(Ridge, PrimalAndDualBothMatchEquation7) {
  for (const Index rows : {20, 90}) {
    const Problem p(rows, 6, 40);
    const Dense expected = ridge(hidden(p.layer, p.x), p.t, 10);
    EXPECT_LT(gap(p.fit(10, true, RidgeForm::primal).output, expected), 1e-9);
    EXPECT_LT(gap(p.fit(10, true, RidgeForm::dual).output, expected), 1e-9);
  }
}

TEST(Ridge, FloatTilesMatchThePlainFit) {
  const Problem p(4500, 30, 40);
  const RidgeFit fit = p.fit(1, false, RidgeForm::primal);
  EXPECT_FALSE(fit.float64);
  EXPECT_LT(gap(fit.output, ridge(hidden(p.layer, p.x), p.t, 1)), 1e-4);
}

// Targets of pure noise are the hardest case, as their weights are all sampling error.
TEST(Ridge, QuantizedTilesMatchThePlainFit) {
  const Problem p(4500, 300, 150);
  const RidgeFit fit = p.fit(1, false, RidgeForm::primal);
  EXPECT_FALSE(fit.float64);
  EXPECT_LT(gap(fit.output, ridge(hidden(p.layer, p.x), p.t, 1)), 1e-3);
}

TEST(Ridge, QuantizedTilesLeaveTheLeastErrorAtEveryRidgeThatTheyAccept) {
  Problem p(4500, 3, 150);
  for (Index i = 0; i < p.t.rows(); ++i) p.t(i, 0) = p.t(i, 1) / 10 + std::sin(3 * p.x(i, 0));
  const Dense h = hidden(p.layer, p.x);
  const auto error = [&](const RidgeFit& fit) {
    return squared_distance<double>(times(h, fit.output).flat(), p.t.flat());
  };
  Index n_quantized = 0;
  for (const double c : {1.0, 1e2, 1e3, 1e4, 1e6, 1e8}) {
    const RidgeFit fit = p.fit(c, false, RidgeForm::primal);
    n_quantized += fit.float64 ? 0 : 1;
    EXPECT_NEAR(error(fit) / error(p.fit(c, true, RidgeForm::primal)), 1, 1e-3) << c;
  }
  EXPECT_GE(n_quantized, 3);
  EXPECT_LT(n_quantized, 6);
}

TEST(Ridge, InputsThatSixteenBitsWouldBlurAreNotQuantized) {
  Problem p(4500, 30, 150);
  for (Index i = 0; i < p.x.rows(); ++i) p.x(i, 0) = 300;
  std::ranges::fill(p.layer.weights.row(0), 0);
  EXPECT_LT(gap(p.fit(1, false, RidgeForm::primal).output, ridge(hidden(p.layer, p.x), p.t, 1)),
            1e-3);
}

TEST(Ridge, ARidgeBelowTheRoundingErrorIsRedoneInDouble) {
  const Problem p(3000, 2, 40);
  const RidgeFit fit = p.fit(1e7, false, RidgeForm::primal);
  EXPECT_TRUE(fit.float64);
  EXPECT_LT(gap(fit.output, ridge(hidden(p.layer, p.x), p.t, 1e7)), 1e-3);
}

TEST(Ridge, InfiniteCGivesThePseudoinverse) {
  const Problem wide(15, 10, 40);
  const Dense h = hidden(wide.layer, wide.x);
  EXPECT_LT(gap(wide.fit(infinity, true, RidgeForm::automatic).output,
                times(flip(h), solve(times(h, flip(h)), 0, wide.t))),
            1e-8);
  const Problem tall(2500, 10, 12);
  EXPECT_LT(gap(tall.fit(infinity, false, RidgeForm::automatic).output,
                ridge(hidden(tall.layer, tall.x), tall.t, infinity)),
            1e-8);
}

TEST(Ridge, HeldOutOutputsEqualARefitWithoutTheRow) {
  const Problem p(30, 5, 12);
  const Dense h = hidden(p.layer, p.x);
  const std::vector<Index> last{29};
  const Dense refit = ridge(take(h, all_indices(29)), take(p.t, all_indices(29)), 10);
  for (const RidgeForm form : {RidgeForm::primal, RidgeForm::dual}) {
    EXPECT_LT(gap(p.fit(10, true, form, last).held_out, times(take(h, last), refit)), 1e-8);
  }
}

TEST(RadialLayer, IsAGaussianAroundEachCentre) {
  const Dense x = noise(9, 4);
  const MatrixRows<double> rows(x);
  Random random(0, Stream::neurons);
  const HiddenLayer layer = radial_layer(Activation::rbf, rows, 9, random);
  Dense expected(9, 9);
  for (Index i = 0; i < 9; ++i) {
    for (Index k = 0; k < 9; ++k) {
      for (Index j = 0; j < 4; ++j) expected(i, k) += square(x(i, j) - x(k, j));
    }
  }
  const double mean = sum(expected.flat()) / 81;
  for (double& value : expected.flat()) value = std::exp(-2 * value / mean);
  EXPECT_LT(gap(Neurons<double>(layer).apply_all(rows), expected), 1e-5);
}

}  // namespace
}  // namespace ulmus
