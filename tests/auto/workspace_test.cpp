#include <string>
#include <vector>

#include "auto/sinkhorn.hpp"
#include "auto/stack.hpp"
#include "auto/tuning.hpp"
#include "fit/fit_model.hpp"
#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(Workspace, ServesAnyLabelsAsAFitFromNothingWould) {
  const Dense x = blobs(150, 4, 0, 1.2).x;
  const Samples samples(x);
  const PlainJob job;
  Workspaces workspaces;
  for (const Index n_labeled : {30, 3, 150, 9, 30}) {
    const Labels labels = blobs(150, 4, n_labeled).labels;
    const ModelFit shared =
        fit_model(job, {samples, class_targets(labels)}, {true, for_rows_alone, &workspaces});
    EXPECT_EQ(labeling_of(shared).transduction, label({}, x, labels).transduction);
  }
}

TEST(Workspace, RefusesTooManyClassesBeforeItBuildsTheGraph) {
  const Dense x = noise(150, 4);
  const PlainJob job{.context = {.max_memory = 1'000'000}};
  const Workspace workspace(job, x, {}, usual_inputs);
  EXPECT_ERROR(workspace.graph(job, 100), "fewer rows or classes");
  ASSERT_EQ(job.summary.messages.size(), 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "8 features", to_text(job.summary.messages[0]));
}

TEST(NodeTargets, AverageTheLabelsOfIdenticalRows) {
  const Labels labels{.classes = {"a", "b"},
                      .indices = {0, 1, unlabeled, 0, unlabeled},
                      .weights = {1, 3, 9, 2, 9}};
  const ClassTargets nodes =
      node_targets({{0, 3, 4}, {0, 0, 0, 1, 2}}, class_targets(labels), ClassWeight::none)
          .classes();
  EXPECT_EQ(nodes.indices, (std::vector<std::int32_t>{1, 0, unlabeled}));
  EXPECT_TRUE(std::ranges::equal(nodes.soft.flat(), std::vector{0.25, 0.75, 1.0, 0.0, 0.0, 0.0}));
}

TEST(NodeTargets, TakeTheWeightedMeanOfValues) {
  Dense values(4, 1, not_a_number);
  values(0, 0) = 1;
  values(1, 0) = 5;
  values(2, 0) = 7;
  const Targets nodes = node_targets({{0, 2, 3}, {0, 0, 1, 2}},
                                     {ValueTargets{values}, {1, 3, 2, 9}}, ClassWeight::none);
  EXPECT_EQ(labeled_rows(nodes), (std::vector<Index>{0, 1}));
  EXPECT_EQ(nodes.values()(0, 0), 4);
  EXPECT_EQ(take(nodes.weights, labeled_rows(nodes)), (std::vector<double>{2, 1}));
}

TEST(Stack, TheGraphsShareLeavesTheClassPriorOut) {
  const Targets given = class_targets(blobs(5, 3, 3).labels);
  const Stack stack = make_stack(transductive_recipe({}), {}, given, given);
  EXPECT_EQ(graph_share(stack, stack.prior.means), 1);
  std::vector<double> weights;
  for (const Evidence evidence : stack.evidence) {
    const auto alike = static_cast<double>(std::ranges::count(stack.evidence, evidence));
    weights.push_back((evidence == Evidence::graph ? 3 : 1) / alike);
  }
  EXPECT_DOUBLE_EQ(graph_share(stack, weights), 0.75);
}

TEST(Sinkhorn, GivesEachClassItsShareOfTheRows) {
  // The first 100 of 300 nodes stand for three rows each.
  Nodes nodes{all_indices(300), all_indices(300)};
  for (Index i = 0; i < 200; ++i) nodes.node_of.push_back(i % 100);
  const Dense before = noise(300, 3);
  Dense scores = before;
  const std::vector shares{0.6, 0.3, 0.1};
  shift_to_shares(scores, Shortlist(3), nodes, shares);
  const Dense shifts = plus(scores, -1, before);
  EXPECT_LT(gap(shifts, take(shifts, std::vector<Index>(300, 0))), 1e-12);
  softmax_rows(tuning::sinkhorn_inverse_temperature, scores);
  const Dense sizes = times(Dense(1, 500, 1.0 / 500), take(scores, nodes.node_of));
  for (Index k = 0; k < 3; ++k) EXPECT_NEAR(sizes(0, k), shares[k], 1e-9);
}

}  // namespace

}  // namespace ulmus
