#include "graph/coding/l1_graph.hpp"

#include "graph/coding/global_lasso.hpp"
#include "graph/coding/sketch.hpp"
#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

// With copies of a row, a zero row and a constant column.
Dense awkward_rows(Index rows, Index cols) {
  Dense x = blobs(rows, cols, 0, 1).x;
  for (Index i = 0; i < rows; ++i) x(i, cols - 1) = 0.5;
  for (const Index copy : {5, 6}) std::ranges::copy(x.row(4), x.row(copy).begin());
  std::ranges::fill(x.row(7), 0);
  return x;
}

// The worst breach of any row's optimality conditions, as a share of its lambda.
double worst_breach(Dense x, const Dense& codes, const L1Options& options) {
  for (Index i = 0; i < x.rows(); ++i) normalize(x.row(i));
  const Dense gram = times(x, flip(x));
  Dense lambda(x.rows(), 1);
  Dense residual = plus(x, -1, times(codes, x));
  for (Index i = 0; i < x.rows(); ++i) {
    const auto raise = [&](double product) {
      lambda(i, 0) = std::max(lambda(i, 0), options.alpha * std::abs(product));
    };
    for (Index j = 0; j < x.rows(); ++j) raise(j == i ? 0 : gram(i, j));
    if (!options.noise) continue;
    std::ranges::for_each(x.row(i), raise);
    // The identity's coefficients take up whatever exceeds lambda.
    for (double& value : residual.row(i)) value = std::clamp(value, -lambda(i, 0), lambda(i, 0));
  }
  const Dense correlations = times(residual, flip(x));
  double worst = 0;
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.rows(); ++j) {
      const double a = codes(i, j);
      if (a != 0 && (i == j || lambda(i, 0) == 0 || (a < 0 && options.positive))) return infinity;
      if (i == j || lambda(i, 0) == 0) continue;
      const double c = correlations(i, j) / lambda(i, 0);
      const double idle = (options.positive ? c : std::abs(c)) - 1;
      worst = std::max(worst, a == 0 ? idle : std::abs(c - std::copysign(1, a)));
    }
  }
  return worst;
}

Dense codes_of(const Dense& x, const L1Options& options, const Context& context = {}) {
  const Codes codes = l1_codes(context, MatrixRows<double>(x), options);
  EXPECT_EQ(codes.n_unfinished, 0);
  return dense(codes.coefficients);
}

TEST(L1Graph, EveryRowIsOptimalAgainstAllOthers) {
  for (const Dense& x : {awkward_rows(400, 5), awkward_rows(300, 40), awkward_rows(30, 200)}) {
    for (const L1Options& options :
         {L1Options{}, {.alpha = 0.005}, {.noise = true}, {.positive = true}}) {
      EXPECT_LT(worst_breach(x, codes_of(x, options), options), 0.01) << x.cols();
    }
  }
}

TEST(L1Graph, StaysOptimalWithoutRoomForTheGramMatrix) {
  const Dense x = awkward_rows(700, 12);
  EXPECT_LT(worst_breach(x, codes_of(x, {}, {.max_memory = 1'500'000}), {}), 0.01);
}

// Beyond 1,024 rows the work is in float32, and from 128 columns partly in 16 bits. The rows of
// noise are too far from each other for a quantised Gram matrix.
TEST(L1Graph, StaysOptimalInLowPrecision) {
  for (const Dense& x : {awkward_rows(1030, 20), awkward_rows(1030, 130), noise(1030, 130)}) {
    const L1Options options{.alpha = 0.1};
    EXPECT_LT(worst_breach(x, codes_of(x, options), options), 0.01) << x.cols();
  }
}

// Row 7 is zero, and row 8 lies almost across all others: screening must leave both to the sweeps.
TEST(L1Graph, ScreenedCodesAreOptimal) {
  Dense x = low_rank(1030, 130, 24, 0.5);
  for (Index i = 0; i < x.rows(); ++i) x(i, 0) = 0;
  for (const Index copy : {5, 6}) std::ranges::copy(x.row(4), x.row(copy).begin());
  std::ranges::fill(x.row(7), 0);
  x(8, 0) = 1000;
  const MatrixRows<double> rows(x);
  const Context context;
  for (const L1Options& options : {L1Options{}, {.positive = true}}) {
    CodeCollector collector(context, x.rows());
    code_by_screening(context, Atoms(rows, false), options, collector);
    EXPECT_EQ(collector.missing_rows(), (std::vector<Index>{7, 8}));
    EXPECT_LT(worst_breach(x, codes_of(x, options), options), 0.01);
  }
}

TEST(Sketch, BoundsEveryProductAndRefusesNoise) {
  const Dense x = low_rank(300, 130, 24, 0.5);
  const Dense others = plus(take(x, all_indices(40)), 2, noise(40, 130, 9));
  const std::optional<Sketch> sketch = Sketch::of(converted<float>(x.view()));
  ASSERT_TRUE(sketch);
  for (const Dense& vectors : {x, others}) {
    Matrix<float> estimates(vectors.rows(), x.rows());
    const std::vector<float> tails = sketch->estimate(converted<float>(vectors.view()), estimates);
    const Dense exact = times(vectors, flip(x));
    double closest = 0;
    for (Index i = 0; i < exact.rows(); ++i) {
      for (Index j = 0; j < exact.cols(); ++j) {
        closest = std::max(closest,
                           std::abs(estimates(i, j) - exact(i, j)) / tails[i] / sketch->tails()[j]);
      }
    }
    EXPECT_LE(closest, 1);
    EXPECT_GT(closest, 0.2);
  }
  EXPECT_FALSE(Sketch::of(converted<float>(noise(300, 130).view())));
}

TEST(L1Graph, LocalCodesAreTheSameInBothPrecisions) {
  const Dense x = blobs(1100, 130, 0, 1).x;
  EXPECT_LT(gap(codes_of(x, {.candidates = 20}), codes_of(x, {.candidates = 20, .float64 = true})),
            1e-3);
}

TEST(L1Graph, TheCheckSeesAWrongCode) {
  const Dense x = awkward_rows(60, 8);
  EXPECT_GT(worst_breach(x, codes_of(x, {.alpha = 0.06}), {}), 0.1);
}

TEST(L1Graph, LocalCodesOverAllRowsEqualGlobalOnes) {
  const Dense x = noise(40, 60);
  EXPECT_LT(gap(codes_of(x, {.candidates = 39}), codes_of(x, {})), 0.01);
  const Dense few = codes_of(x, {.candidates = 3});
  for (Index i = 0; i < 40; ++i) EXPECT_GE(std::ranges::count(few.row(i), 0), 37);
}

TEST(L1Graph, TheExactFormFindsARowThatIsTheSumOfTwo) {
  Dense x = noise(12, 50);
  for (Index i = 0; i < 12; ++i) normalize(x.row(i));
  for (Index j = 0; j < 50; ++j) x(0, j) = x(1, j) - x(2, j);
  const double length = std::sqrt(times(x, flip(x))(0, 0));
  const Dense codes = codes_of(x, {.alpha = 0});
  for (Index j = 0; j < 12; ++j) EXPECT_NEAR(codes(0, j), ((j == 1) - (j == 2)) / length, 1e-6);
}

}  // namespace
}  // namespace ulmus
