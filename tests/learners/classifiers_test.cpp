// Each learner of the stack against its equation, written out with loops.
#include <cmath>
#include <memory>
#include <vector>

#include "core/sparse.hpp"
#include "graph/propagation/laplacian.hpp"
#include "learners/laplace.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

// Three classes of unequal size, whose first 14 rows have labels of unequal weight.
struct SoftProblem {
  SoftProblem() {
    for (Index j = 0; j < data.x.cols(); ++j) {
      const double mean = sum(flip(data.x).row(j)) / 60;
      for (Index i = 0; i < 60; ++i) data.x(i, j) -= mean;
    }
    for (Index i = 0; i < 60; ++i) data.labels.weights.push_back(1 + static_cast<double>(i % 2));
    targets = node_targets({all_indices(60), all_indices(60)}, class_targets(data.labels),
                           ClassWeight::none);
    for (Index i = 0; i < 14; ++i) {
      w(i, i) = (1 + static_cast<double>(i % 2)) / 1.5;
      shares(0, i % 3) += w(i, i) / 14;
    }
    t = plus(one_hot(targets.classes(), labeled), -1, times(Dense(14, 1, 1), shares));
  }

  Blobs data = blobs(60, 4, 14, 1.5);
  std::vector<Index> labeled = all_indices(14);
  Targets targets;
  Dense w{14, 14};
  Dense shares{1, 3};
  Dense t;
  PlainJob job;
  MatrixRows<double> inputs{data.x};
  NodeRows rows{inputs, data.x};
  Problem problem{rows, targets};
};

TEST(Learners, LinearIsWeightedRidgeRegression) {
  const SoftProblem p;
  const Dense x = take(p.data.x, p.labeled);
  const Dense xw = times(flip(x), p.w);
  double mean_square = 0;
  for (const double value : p.data.x.flat()) mean_square += square(value) / 60;
  const Dense expected = times(p.data.x, solve(times(xw, x), 0.3 * mean_square, times(xw, p.t)));
  EXPECT_LT(gap(linear_scores(p.job, p.problem, 0.3), standardized(expected, p.targets)), 1e-10);
}

TEST(Learners, KernelIsKernelRidgeRegression) {
  const SoftProblem p;
  Dense kernel(60, 14);
  for (Index i = 0; i < 60; ++i) {
    for (Index k = 0; k < 14; ++k) {
      for (Index j = 0; j < 4; ++j) kernel(i, k) += square(p.data.x(i, j) - p.data.x(k, j));
    }
  }
  const double mean = sum(take(kernel, p.labeled).flat()) / square(14);
  for (double& value : kernel.flat()) value = std::exp(-2 * value / mean);
  Dense system = take(kernel, p.labeled);
  for (Index i = 0; i < 14; ++i) system(i, i) += 0.2 / p.w(i, i);
  const Dense expected = standardized(times(kernel, solve(system, 0.05, p.t)), p.targets);
  EXPECT_LT(gap(kernel_scores(p.job, p.problem, {0.05, 0.2, 14, 1, 14}), expected), 1e-5);

  const Dense sampled = kernel_scores(p.job, p.problem, {0.05, 0.2, 10, 1, 10});
  EXPECT_GT(gap(sampled, expected), 0.01);
  EXPECT_GT(share_right(sampled), 0.85);
}

TEST(Learners, ClassPriorGivesTheSharesOfTheLabels) {
  const SoftProblem p;
  Dense scores = share_scores(p.job, p.problem);
  softmax_rows(1, scores);
  EXPECT_LT(gap(scores, times(Dense(60, 1, 1), p.shares)), 1e-12);
}

TEST(Learners, DiscriminantIsShrunkLdaOfItsTeachersClasses) {
  const SoftProblem p;
  const Dense& x = p.data.x;
  Dense truth(60, 3);
  for (Index i = 0; i < 60; ++i) truth(i, i % 3) = 1;
  const Dense means = plus(Dense(3, 4), 1.0 / 20, times(flip(truth), x));
  const Dense residuals = plus(x, -1, times(truth, means));
  const Dense within = plus(Dense(4, 4), 1.0 / 60, times(flip(residuals), residuals));
  const double variance = (within(0, 0) + within(1, 1) + within(2, 2) + within(3, 3)) / 4;
  const Dense slopes = solve(plus(within, -0.25, within), 0.25 * variance, flip(means));
  Dense logits = times(x, slopes);
  for (Index i = 0; i < 60; ++i) {
    for (Index k = 0; k < 3; ++k) logits(i, k) -= times(means, slopes)(k, k) / 2;
  }
  const Dense expected = standardized(logits, p.targets);
  const Dense teacher = standardized(truth, p.targets);
  const auto inner = [](const Dense& a, const Dense& b) { return dot<double>(a.flat(), b.flat()); };
  const double correlation =
      inner(expected, teacher) / std::sqrt(inner(expected, expected) * inner(teacher, teacher));
  const Dense scores =
      discriminant_scores(p.job, {p.rows, p.targets, teacher}, {4, 1000, 0.25, -500});
  EXPECT_LT(gap(scores, plus(Dense(60, 3), correlation, expected)), 1e-7);
}

TEST(Learners, LaplaceScoresSomeNodesAndKnowsThoseItCannotReach) {
  // A path 0 - 1 - 2 - 3 with a label at each end, and a pair apart.
  const NodeGraph graph{
      .weights = symmetrized(compress({{{1, 1}}, {{2, 1}}, {{3, 1}}, {}, {{5, 1}}, {}}, 6))};
  const Targets targets =
      node_targets({all_indices(4), all_indices(4)},
                   class_targets({{"a", "b"}, {0, unlabeled, 1, unlabeled}}), ClassWeight::none);
  const PlainJob job;
  const std::vector<Index> nodes{0, 2, 3, 5};
  const MatrixRows<double> no_inputs({});
  const Dense scores =
      laplace_scores(job, {{no_inputs, {}, &graph.weights, nodes}, targets}, {1, 0.01});
  EXPECT_EQ(highest_classes(scores, targets.classes()).indices,
            (std::vector<std::int32_t>{0, 1, 1, unlabeled}));
  EXPECT_EQ(unreached_nodes(job, targets, scores), std::vector<Index>{3});
  EXPECT_EQ(warning_texts(job.summary).size(), 1);
}

// Scores each row by whether it saw that row's label, how many it saw, and whether it had a
// teacher.
Dense count_labels(const Job& /*job*/, const Problem& problem) {
  const Targets& targets = problem.targets;
  Dense seen(targets.rows(), 3);
  for (Index i = 0; i < seen.rows(); ++i) {
    seen(i, 0) = sum(targets.classes().soft.row(i)) + (targets.is_labeled(i) ? 1 : 0);
    seen(i, 1) = static_cast<double>(labeled_rows(targets).size());
    seen(i, 2) = problem.teacher.rows() > 0 ? 1 : 0;
  }
  return seen;
}

// A constant term: the number of rows that it saw, their total weight, and their total shares.
Term count_rows(const Context& /*context*/, const LabeledRows& rows, Random& /*random*/) {
  return {.bias = {static_cast<double>(rows.inputs.rows()), sum(rows.weights),
                   sum(rows.targets.flat())}};
}

TEST(CrossValidation, HidesExactlyTheFoldThatItScores) {
  const SoftProblem p;
  const std::vector learners{transductive_learner(count_labels), term_learner(count_rows),
                             transductive_learner(count_labels)};
  const CrossValidation result = cross_validate(p.job, learners, p.rows, p.targets, {{3, 9}, {2}});
  EXPECT_EQ(result.rows, (std::vector<Index>{3, 9, 2}));
  EXPECT_TRUE(
      std::ranges::equal(result.scores[0].flat(), std::vector{0, 12, 0, 0, 12, 0, 0, 13, 0}));
  EXPECT_TRUE(
      std::ranges::equal(result.scores[2].flat(), std::vector{0, 12, 1, 0, 12, 1, 0, 13, 1}));
  // The odd rows weigh 1 and the even ones 0.5, in units of the median label.
  EXPECT_TRUE(std::ranges::equal(result.scores[1].flat(),
                                 std::vector<double>{12, 8.5, 12, 12, 8.5, 12, 13, 10, 13}));
  EXPECT_FALSE(result.terms[0]);
  EXPECT_EQ(result.terms[1].value().bias, (std::vector<double>{14, 10.5, 14}));
}

}  // namespace

}  // namespace ulmus
