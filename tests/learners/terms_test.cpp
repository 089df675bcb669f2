// The learners of tables, against their equations.
#include "learners/learners.hpp"
#include "learners/terms/term_variants.hpp"
#include "learners/terms/tree_grower.hpp"
#include "linalg/lbfgs.hpp"
#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

constexpr KernelPrior some_prior{0.3, 0.5, 0.25, 1.2, 0.7, 0.7, 0.5};

// Rows whose one target is `target(row)`.
struct Examples {
  template <class Target>
  Examples(Index rows, Index cols, Target target)
      : x(noise(rows, cols)), y(rows, 1), weights(rows, 1) {
    for (Index i = 0; i < rows; ++i) y(i, 0) = target(x.row(i));
  }
  LabeledRows rows() const { return {inputs, y, weights}; }
  Dense fitted(const Term& term) const { return term_outputs({}, {&term, 1}, inputs); }

  Dense x;
  Dense y;
  std::vector<double> weights;
  MatrixRows<double> inputs{x};
};

double wave(std::span<const double> row) { return std::sin(3 * row[0]); }

TEST(KernelPosterior, HasTheGradientOfItsValue) {
  const Dense x = noise(25, 4);
  const std::vector<Index> column_of{0, 0, 1, 2};
  std::vector<double> weights(25, 1);
  weights[3] = 4;
  for (const Index n_outputs : {1, 3}) {
    const Dense y = noise(25, n_outputs, 1);
    const KernelPosterior posterior(x, y, weights, column_of, some_prior);
    Dense point = noise(1, posterior.size(), 2);
    std::vector<double> gradient(posterior.size());
    std::vector<double> unused(posterior.size());
    posterior(point.flat(), gradient);
    for (Index k = 0; k < posterior.size(); ++k) {
      constexpr double step = 1e-5;
      point(0, k) += step;
      const double above = posterior(point.flat(), unused);
      point(0, k) -= 2 * step;
      const double below = posterior(point.flat(), unused);
      point(0, k) += step;
      EXPECT_NEAR(gradient[k], (above - below) / (2 * step), 1e-5) << k;
    }
  }
}

TEST(KernelElm, IsTheMeanOfItsGaussianProcess) {
  const Examples data(30, 3, wave);
  // Without deviations, the parameters are the prior's.
  const KernelElmOptions options{{0.3, 0.5, 0.25, 1.2, 0, 0, 0}, 30, 30, 30};
  Random random(0, Stream::terms);
  const Term term = fit_kernel_elm({}, data.rows(), all_indices(3), options, random);

  const Dense gram = times(data.x, flip(data.x));
  double relevance = 0;
  for (Index i = 0; i < 30; ++i) relevance += gram(i, i) / 30;
  relevance = 1 / relevance;
  Dense kernel(30, 30);
  for (Index i = 0; i < 30; ++i) {
    for (Index j = 0; j < 30; ++j) {
      const double r =
          std::sqrt(1.2 * relevance * std::abs(gram(i, i) + gram(j, j) - 2 * gram(i, j)));
      kernel(i, j) = 1 + 0.3 * relevance * gram(i, j) + 0.5 * (1 + r) * std::exp(-r);
    }
  }
  const Dense mean(30, 1, data.rows().mean()[0]);
  const Dense expected = plus(mean, 1, times(kernel, solve(kernel, 0.25, plus(data.y, -1, mean))));
  EXPECT_LT(gap(data.fitted(term), expected), 1e-4);
}

TEST(KernelElm, LearnsWhichColumnMattersAndNeedsOnlySomeRowsAsCentres) {
  const Examples data(300, 4, wave);
  const auto on_centers = [&](Index count) {
    Random random(0, Stream::terms);
    return fit_kernel_elm({}, data.rows(), all_indices(4), {some_prior, 100, count, 300}, random);
  };
  const Term exact = on_centers(300);
  const std::vector<double> scale = std::get<Kernels>(exact.body).layer.scale;
  for (Index j = 1; j < 4; ++j) EXPECT_GT(scale[0], 3 * scale[j]);
  const Term sampled = on_centers(100);
  EXPECT_EQ(std::get<Kernels>(sampled.body).output.rows(), 100);
  EXPECT_LT(gap(data.fitted(sampled), data.fitted(exact)), 0.05);
}

TEST(KernelElm, QuantizesOnlyWhereNoiseHidesIt) {
  const auto rounding_error = [](const Examples& data) {
    const auto fitted = [&](Precision precision) {
      Random random(0, Stream::terms);
      return data.fitted(fit_kernel_elm({}, data.rows(), all_indices(2),
                                        {some_prior, 200, 150, 600, precision}, random));
    };
    return gap(fitted(Precision::automatic), fitted(Precision::float64));
  };
  Examples data(600, 2, wave);
  EXPECT_EQ(rounding_error(data), 0);
  data.y = plus(data.y, 0.5, noise(600, 1, 7));
  const double error = rounding_error(data);
  EXPECT_GT(error, 0);
  EXPECT_LT(error, 0.02);
}

TEST(Forest, AveragesTheLeavesThatARowReaches) {
  const Examples data(200, 3, wave);
  Random random(0, Stream::terms);
  const Term term = fit_forest({}, data.rows(), {0, 1, 30, 1, 0, 1}, 7, random);
  // Trees that are grown to the end repeat their targets, but for rows that share all their bins.
  EXPECT_LT(gap(data.fitted(term), data.y), 0.02);

  const Dense x = noise(101, 3, 5);
  const auto& trees = std::get<Trees>(term.body);
  Dense expected(x.rows(), 1, term.bias[0]);
  for (Index i = 0; i < x.rows(); ++i) {
    for (const std::int32_t root : trees.roots) {
      TreeNode node = trees.nodes[root];
      while (node.feature != TreeNode::leaf)
        node = trees.nodes[node.next + (x(i, node.feature) > node.threshold ? 1 : 0)];
      expected(i, 0) += trees.leaves(node.next, 0);
    }
  }
  EXPECT_LT(gap(term_outputs({}, {&term, 1}, MatrixRows<double>(x)), expected), 1e-12);
}

TEST(Boosting, FitsAnInteractionThatNoColumnShowsAlone) {
  const Examples data(600, 3, [](std::span<const double> row) { return row[0] * row[1]; });
  Random random(0, Stream::terms);
  const Term term =
      fit_boosting({}, data.rows(), Loss::squared, {0, 1, 4, 1, 1, 1}, 200, 0.2, random);
  EXPECT_LT(gap(data.fitted(term), data.y), 0.1);
}

// Whole descents add up exactly, in any order.
TEST(Trees, HistogramsGiveTheTreeThatTheRowsGive) {
  Dense x = noise(3000, 5);
  for (Index i = 0; i < x.rows(); ++i) x(i, 4) = x(i, 4) > 0.8 ? 1 : 0;
  const BinnedInputs inputs(MatrixRows<double>(x), 0);
  for (const Index n_outputs : {1, 3}) {
    Moments moments(x.rows(), n_outputs, false);
    for (Index i = 0; i < x.rows(); ++i) {
      for (Index k = 0; k < n_outputs; ++k)
        moments.set(i, k, std::round(8 * x(i, k) * x(i, 3) + 4 * x(i, 4)), 1);
    }
    const auto grown = [&](double max_histogram_bytes) {
      Random random(0, Stream::terms);
      return grow_tree(inputs, moments, {0, 0.6, 6, 3, 1, 0.8}, random, max_histogram_bytes);
    };
    const Trees fast = grown(1e9);
    const Trees direct = grown(0);
    ASSERT_GT(fast.nodes.size(), 30);
    ASSERT_EQ(fast.nodes.size(), direct.nodes.size());
    for (Index i = 0; i < x.rows(); ++i)
      ASSERT_TRUE(std::ranges::equal(binned_leaf(fast, inputs, i), binned_leaf(direct, inputs, i)));
  }
}

TEST(TermVariants, GiveTheOutputsOfTheChangedRows) {
  const Examples data(200, 4, wave);
  Random random(0, Stream::terms);
  std::vector<Term> terms{
      fit_kernel_elm({}, data.rows(), all_indices(4), {some_prior, 50, 100, 200}, random),
      fit_boosting({}, data.rows(), Loss::squared, {0, 1, 4, 1, 1, 1}, 30, 0.2, random),
      fit_forest({}, data.rows(), {0, 1, 30, 1, 0, 1}, 7, random)};
  terms[1].squared = true;
  const std::vector<InputChanges> variants{{}, {{0, 0.7}}, {{3, -2}}, {{0, -0.4}, {2, 0.1}}};
  const TermVariants of_terms(terms);
  for (Index i = 0; i < 20; ++i) {
    Dense changed = take(data.x, std::vector(variants.size(), i));
    for (Index k = 0; k < changed.rows(); ++k) {
      for (const auto& [input, value] : variants[k]) changed(k, input) = value;
    }
    EXPECT_LT(gap(of_terms.outputs(data.x.row(i), variants),
                  term_outputs({}, terms, MatrixRows<double>(changed))),
              1e-4);
  }
}

TEST(Logistic, RecoversTheSlopesThatMadeTheShares) {
  const Dense x = noise(400, 2);
  Dense slopes = noise(2, 3, 1);
  for (Index j = 0; j < 2; ++j) center(slopes.row(j));
  Dense shares = times(x, slopes);
  softmax_rows(1, shares);
  Random random(0, Stream::terms);
  const std::vector<double> weights(400, 1);
  const Term term = fit_logistic({}, {MatrixRows<double>(x), shares, weights}, 1e6, 400, random);
  EXPECT_LT(gap(term.slopes, slopes), 0.02);
}

TEST(Trees, CompareADoubleWithTheirThresholdExactly) {
  for (const float threshold : {0.1F, -0.1F, 0.0F, 3e38F, -3e38F}) {
    Trees trees{.roots = {0}, .nodes = {{0, threshold, 1}, {.next = 0}, {.next = 1}}};
    trees.leaves = Matrix<float>(2, 1);
    trees.leaves(1, 0) = 1;
    Dense x(11, 1, threshold);
    x(1, 0) = x(10, 0) = std::nextafter(double{threshold}, infinity);
    x(2, 0) = std::nextafter(double{threshold}, -infinity);
    x(3, 0) = 1e300;
    x(4, 0) = -1e300;
    Dense sums(11, 1, 2);
    add_leaves(trees, x, sums);
    for (Index i = 0; i < x.rows(); ++i) EXPECT_EQ(sums(i, 0), x(i, 0) > threshold ? 3 : 2);
  }
}

}  // namespace
}  // namespace ulmus
