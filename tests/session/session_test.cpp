#include <set>
#include <thread>

#include "auto/tuning.hpp"
#include "graph/neighbors/layout.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "plain.hpp"
#include "session/session_state.hpp"
#include "suggest/design.hpp"
#include "suggest/questions.hpp"

namespace ulmus {
namespace {

using namespace plain;

const Context one_thread{.threads = 1};

std::string blob_class(Index row) { return {static_cast<char>('a' + row % 3)}; }

TEST(Propagation, UpdatesGiveWhatOneSolveGives) {
  const Dense x = blobs(120, 4, 0, 1.2).x;
  const Samples samples(x);
  const PlainJob job;
  const Workspace workspace(job, samples, {}, usual_inputs);
  const SparseMatrix& weights = workspace.graph(job, 3).weights;
  Dense two(120, 2);
  two(0, 0) = two(1, 1) = 1;
  Propagation updated({}, weights, two, tuning::propagation, Precision::float64);

  Dense three(120, 3);  // The first class stays first, and a new one comes second.
  three(0, 0) = three(1, 2) = three(7, 1) = 1;
  three(50, 0) = 0.5;
  three(50, 1) = 1.5;
  updated.take_classes(std::vector<Index>{0, -1, 1});
  for (const Index row : {7, 50}) updated.add_label({}, row, three.row(row));
  EXPECT_LT(gap(updated.scores(), propagate({}, weights, three, tuning::propagation)), 1e-4);
}

TEST(QuickFit, FollowsAnyAnswersAsAFitFromNothingWould) {
  const Dense x = blobs(120, 4, 0, 1.2).x;
  const Samples samples(x);
  const PlainJob job;
  const Workspace workspace(job, samples, {}, usual_inputs);
  QuickFit followed(job, workspace);
  Answers answers({.indices = std::vector(120, unlabeled)});
  Random random(0, Stream::samples);
  for (Index step = 0; step < 60; ++step) {
    const std::string label(1, static_cast<char>('a' + random.below(6)));
    answers.set(random.below(25), step % 5 == 4 ? std::nullopt : std::optional(label));
    const Targets targets = class_targets(answers.labels());
    followed.follow(job, targets);
    QuickFit fresh(job, workspace);
    fresh.follow(job, targets);
    ASSERT_EQ(followed.probabilities().cols(), fresh.probabilities().cols());
    if (targets.n_outputs() < 2) continue;
    EXPECT_LT(gap(followed.probabilities(), fresh.probabilities()), 1e-2) << step;
  }
}

TEST(Questions, TheFirstIsTheNodeThatIsNearestToAllOthers) {
  const Dense x = noise(80, 3);
  const Samples samples(x);
  const PlainJob job;
  const Workspace workspace(job, samples, {}, usual_inputs);
  QuickFit fit(job, workspace);
  fit.follow(job, class_targets({.indices = std::vector(80, unlabeled)}));
  const Matrix<float> view = node_view(job, fit);
  std::vector<double> nearness(80);
  for (Index i = 0; i < 80; ++i) {
    for (Index j = 0; j < 80; ++j) nearness[i] -= squared_distance<float>(view.row(i), view.row(j));
  }
  Random random(0, Stream::suggestions);
  EXPECT_EQ(next_questions({}, fit, view, {}, view.rows(), 1, random),
            std::vector{argmax(nearness)});
}

// The nodes' total variance, were the `known` ones labelled.
double posterior_variance(const Dense& points, const std::vector<Index>& known,
                          const std::vector<Index>& nodes) {
  const double unit = squared_norm<double>(points.flat()) * ratio(1, points.rows());
  const auto kernel = [&](Index i, Index j) {
    return 1 + dot<double>(points.row(i), points.row(j)) / unit / 2 +
           std::exp(-squared_distance<double>(points.row(i), points.row(j)) / unit / 2) / 2;
  };
  Dense among(std::ssize(known), std::ssize(known));
  for (Index a = 0; a < among.rows(); ++a) {
    for (Index b = 0; b < among.rows(); ++b) among(a, b) = kernel(known[a], known[b]);
  }
  const Cholesky factor = Cholesky::factor(among, tuning::design_noise).value();
  double total = 0;
  for (const Index node : nodes) {
    const std::vector<double> cross = transformed(known, [&](Index k) { return kernel(node, k); });
    std::vector<double> solved = cross;
    factor.solve(solved);
    total += kernel(node, node) - dot<double>(cross, solved);
  }
  return total;
}

TEST(Design, EachChoiceLeavesTheLeastVariance) {
  const Dense x = noise(40, 3);
  const Samples samples(x);
  const PlainJob job;
  const Workspace workspace(job, samples, {}, usual_inputs);
  const NodeGraph& graph = workspace.graph(job, 0);
  std::vector<Index> known{0, 1};
  const std::vector<Index> open = without(all_indices(40), known);
  Random random(0, Stream::suggestions);
  const std::vector<Index> chosen = designed_rows({}, graph, nullptr, open, known, 5, random);
  ASSERT_EQ(chosen.size(), 5);
  for (const Index row : chosen) {
    const auto left_by = [&](Index candidate) {
      std::vector<Index> more = known;
      more.push_back(candidate);
      const bool is_new = std::ranges::count(known, candidate) == 0;
      return is_new ? posterior_variance(graph.points, more, open) : infinity;
    };
    EXPECT_EQ(row, std::ranges::min(open, {}, left_by));
    known.push_back(row);
  }
}

TEST(SampledLayout, KeepsGroupsApartBeyondItsSample) {
  const Matrix<float> points = converted<float>(blobs(4200, 3, 0, 9).x.view());
  const Dense positions = sampled_layout({}, points, 0);
  Index n_with_their_own = 0;
  for (Index i = 0; i < 300; ++i) {
    std::vector<double> nearness(4200, -infinity);
    for (Index j = 300; j < 4200; ++j)
      nearness[j] = -squared_distance<double>(positions.row(i), positions.row(j));
    n_with_their_own += argmax(nearness) % 3 == i % 3 ? 1 : 0;
  }
  EXPECT_GT(n_with_their_own, 290);
}

TEST(Session, FindsEveryClassFromNoLabel) {
  const Dense x = blobs(150, 4, 0).x;
  Session session(one_thread, x);
  EXPECT_EQ(session.probabilities().cols(), 0);
  EXPECT_ERROR(session.model(), "no row has a label");
  for (Index step = 0; step < 3; ++step) {
    const Index row = session.suggest()[0];
    session.answer(row, blob_class(row));
  }
  EXPECT_EQ(session.classes(), (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(share_right(session.probabilities()), 1);
}

TEST(Session, TakingAnAnswerBackLeavesNoTraceOfIt) {
  const Blobs data = blobs(150, 4, 3, 1.2);
  Session session(one_thread, data.x, data.labels);
  const Dense before = session.probabilities();
  const std::vector<Index> questions = session.suggest(5);
  session.answer(40, "Aardvark");
  session.answer(41, " aardvark");
  EXPECT_EQ(session.classes(), (std::vector<std::string>{"Aardvark", "a", "b", "c"}));
  EXPECT_EQ(session.probabilities()(41, 0), 1);
  for (const Index row : {40, 41}) session.answer(row, std::nullopt);
  EXPECT_EQ(session.probabilities(), before);
  EXPECT_EQ(session.suggest(5), questions);
}

TEST(Session, GivesWhatLabelGivesOnceItIsFarBehind) {
  const Blobs data = blobs(150, 4, 12, 1.2);
  Session session(one_thread, data.x);
  for (Index row = 0; row < 12; ++row) session.answer(row, blob_class(row));
  const Labeling cold = label(one_thread, data.x, data.labels);
  EXPECT_EQ(session.probabilities(), cold.transduction);
  EXPECT_EQ(session.model().to_bytes(), cold.model.to_bytes());
}

TEST(Session, AnAnswerAfterTheFullFitMovesTheRowsAroundIt) {
  Blobs data = blobs(150, 4, 30);
  data.labels.classes.pop_back();
  std::ranges::replace(data.labels.indices, 2, unlabeled);
  Session session(one_thread, data.x, data.labels);
  session.model();
  for (const Index row : {2, 5, 8}) session.answer(row, "c");
  EXPECT_GT(share_right(session.probabilities()), 0.95);
}

TEST(Session, SuggestsEachUnlabelledRowOnceAndCopiesLast) {
  Blobs data = blobs(30, 4, 3);
  std::ranges::copy(data.x.row(0), data.x.row(3).begin());
  Session session(one_thread, data.x, data.labels);
  for (const Selection selection : {Selection::random, Selection::informative}) {
    const std::vector<Index> rows = session.suggest(99, selection);
    EXPECT_EQ(rows.size(), 27);
    EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), 27);
    EXPECT_EQ(std::ranges::min(rows), 3);
  }
  EXPECT_EQ(session.suggest(99).back(), 3);
}

TEST(Session, RefusesWhatItCannotFollow) {
  const Blobs data = blobs(30, 4, 3);
  EXPECT_ERROR(Session({}, data.x, {}, {.task = Task::regress}).find({"a"}),
               "does not work with a regression");
  EXPECT_ERROR(Session({}, data.x, blobs(9, 4, 3).labels), "9 entries");
  Session session({}, data.x, data.labels);
  EXPECT_ERROR(session.answer(30, "a"), "no row 30");
  EXPECT_ERROR(session.answer(4, " "), "needs a name");
  EXPECT_ERROR(session.suggest(0), "at least 1");
}

TEST(Refitter, CatchesUpInTheBackgroundAfterItWasCancelled) {
  const Blobs data = blobs(150, 4, 12, 1.2);
  SessionState state({.threads = 2}, data.x, {}, {});
  for (Index row = 0; row < 12; ++row) {
    state.answer(row, blob_class(row));
    state.refit_in_background();
    if (row == 6) state.cancel();
  }
  const auto has_caught_up = [&] {
    const auto latest = state.refitter().latest();
    return latest && latest->answers.n_labeled() == 12;
  };
  while (!has_caught_up() && state.refitter().failure().empty())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_LT(gap(state.results().all, label({}, data.x, data.labels).transduction), 1e-6);
}

TEST(Session, GoesOnAfterACallWasCancelled) {
  const Blobs data = blobs(150, 4, 3, 1.2);
  bool cancels = false;
  Session session({.threads = 1, .cancelled = [&] { return cancels; }}, data.x, data.labels);
  session.suggest();
  session.answer(40, "b");
  cancels = true;
  EXPECT_THROW(session.suggest(), Cancelled);
  cancels = false;
  Session fresh(one_thread, data.x, data.labels);
  fresh.answer(40, "b");
  EXPECT_EQ(session.probabilities(), fresh.probabilities());
}

}  // namespace
}  // namespace ulmus
