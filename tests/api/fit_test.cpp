#include <numbers>

#include "core/sparse.hpp"
#include "evaluate/evaluation.hpp"
#include "plain.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(Auto, FollowsTwoRingsFromOneLabelEach) {
  Dense x = noise(300, 2);
  Labels labels{{"inner", "outer"}, std::vector(300, unlabeled)};
  for (Index i = 0; i < 300; ++i) {
    const double angle = 2 * std::numbers::pi * ratio(i, 300);
    const double radius = (i % 2 == 0 ? 1 : 2) + 0.02 * x(i, 0);
    x(i, 0) = radius * std::cos(angle);
    x(i, 1) = radius * std::sin(angle);
  }
  labels.indices[0] = 0;
  labels.indices[151] = 1;
  const Labeling result = label({}, x, labels);
  const auto predicted = result.model.predict(x);
  for (Index i = 0; i < 300; ++i) {
    ASSERT_EQ(argmax(result.transduction.row(i)), i % 2);
    ASSERT_EQ(predicted[i], i % 2);
  }
}

TEST(Auto, RepeatedRowsChangeNothing) {
  const Blobs data = blobs(90, 4, 9, 1.2);
  std::vector<Index> rows;
  rows.reserve(450);
  for (Index i = 0; i < 450; ++i) rows.push_back(i % 90);
  Labels labels = data.labels;
  labels.indices.resize(450, unlabeled);
  const Dense repeated = label({}, take(data.x, rows), labels).transduction;
  EXPECT_LT(gap(take(repeated, all_indices(90)), label({}, data.x, data.labels).transduction),
            1e-4);
}

TEST(Auto, TransducingGivesTheSameResultsAndNoModelForNewRows) {
  const Blobs data = blobs(150, 4, 30, 1.2);
  const Options options{.scale = Scale::center};
  const Labeling whole = label({}, data.x, data.labels, options);
  const Labeling quick = transduce({}, data.x, data.labels, options);
  EXPECT_EQ(gap(quick.transduction, whole.transduction), 0);
  EXPECT_EQ(estimate(quick.model).value().score, estimate(whole.model).value().score);
  EXPECT_THROW((void)quick.model.predict(data.x), Error);
  EXPECT_THROW((void)quick.model.to_bytes(), Error);
  EXPECT_THROW(quick.model.save(testing::TempDir() + "transduced.ulmus"), Error);
}

TEST(Auto, KeepsAGivenLabelThatItsNeighboursContradict) {
  Blobs data = blobs(90, 4, 30);
  data.labels.indices[0] = 1;
  const Labeling result = label({}, data.x, data.labels, {.scale = Scale::none});
  EXPECT_EQ(result.transduction(0, 1), 1);
  EXPECT_EQ(share_right(result.transduction), ratio(89, 90));
  // A table's learners are more local than the graph, so the nearest row may follow the label.
  const Labeling of_table = label({}, data.x, data.labels);
  EXPECT_EQ(of_table.transduction(0, 1), 1);
  EXPECT_GE(share_right(of_table.transduction), ratio(88, 90));
}

TEST(Auto, IsUnsureOfRowsThatNoLabelReachesOrThatLieFarAway) {
  Blobs data = blobs(150, 4, 2, 30);
  const Labeling result = label({}, data.x, data.labels);
  EXPECT_LT(std::ranges::max(result.transduction.row(5)), 0.6);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no label reaches 50",
                      warning_texts(result.summary).at(0));
  const Dense far = result.model.predict_proba(Dense(1, 4, 1e200));
  EXPECT_NEAR(far(0, 0), 0.5, 0.01);
}

TEST(Auto, IgnoresEachColumnsUnit) {
  const Blobs data = blobs(90, 4, 9, 1.2);
  const Dense expected = label({}, data.x, data.labels).transduction;
  for (const auto& [factor, offset] : {std::pair{1e300, 0.0}, {1e-300, 0.0}, {1.0, 1.7e9}}) {
    Dense x = data.x;
    for (Index i = 0; i < 90; ++i) x(i, 0) = x(i, 0) * factor + offset;
    EXPECT_LT(gap(label({}, x, data.labels).transduction, expected), 1e-3) << factor;
  }
}

TEST(Fit, EveryMethodSurvivesDegenerateRows) {
  Blobs data = blobs(30, 4, 3);
  std::ranges::fill(data.x.row(29), 0);
  for (const Options& options :
       {Options{},
        {.method = Method::elm},
        {.method = Method::pelm},
        {.method = Method::selm, .n_hidden = 40, .graph = GraphKind::lle},
        {.method = Method::selm, .n_hidden = 40, .formulation = Formulation::objective},
        {.method = Method::selm, .graph = GraphKind::knn, .formulation = Formulation::propagate}}) {
    for (const Dense& x : {data.x, Dense(30, 4, 7)}) {
      const Labeling result = label({}, x, data.labels, options);
      for (const Dense& shares : {result.transduction, result.model.predict_proba(x)}) {
        EXPECT_LT(gap(times(shares, Dense(3, 1, 1)), Dense(30, 1, 1)), 1e-9);
      }
    }
  }
}

TEST(Fit, SparseRowsGiveTheDenseResult) {
  Blobs data = blobs(120, 70, 12);
  EntryRows entries(120);
  for (Index i = 0; i < 120; ++i) {
    for (std::int32_t j = 0; j < 70; ++j) {
      if (data.x(i, j) < 0.5) data.x(i, j) = 0;
      entries[i].push_back({j, data.x(i, j)});
    }
  }
  const SparseMatrix sparse = compress(entries, 70);
  for (const Method method : {Method::automatic, Method::elm, Method::pelm, Method::selm}) {
    const Options options{.method = method, .n_hidden = 30};
    EXPECT_LT(gap(label({}, sparse.view(), data.labels, options).transduction,
                  label({}, data.x, data.labels, options).transduction),
              0.01);
  }
}

TEST(Fit, RegressionRecoversASmoothFunctionInItsOwnUnits) {
  const Dense x = noise(200, 2);
  Labels labels{.values = Dense(200, 2)};
  for (Index i = 0; i < 200; ++i) {
    labels.values(i, 0) = 1000 + 500 * std::sin(2 * x(i, 0));
    labels.values(i, 1) = 1000 * x(i, 0) * x(i, 1);
  }
  const Dense truth = labels.values;
  for (Index i = 0; i < 200; i += 5) labels.values(i, 0) = not_a_number;
  EXPECT_LT(gap(label({}, x, labels, {.task = Task::regress, .n_hidden = 80}).transduction, truth),
            0.01);
}

TEST(Fit, TheSeedAloneDecidesTheModel) {
  const Blobs data = blobs(200, 60, 9);
  const auto bytes = [&](std::uint64_t seed) {
    return fit({}, data.x, data.labels, {.n_hidden = 50, .seed = seed}).model.to_bytes();
  };
  EXPECT_EQ(bytes(1), bytes(1));
  EXPECT_NE(bytes(1), bytes(2));
}

TEST(Fit, RefusesWhatItCannotFit) {
  Blobs data = blobs(30, 4, 30);
  EXPECT_ERROR(fit({}, data.x, blobs(30, 4, 0).labels), "no row has a label");
  EXPECT_ERROR(fit({}, data.x, blobs(30, 4, 1).labels), "only one class, 'a'");
  EXPECT_ERROR(fit({}, data.x, blobs(29, 4, 9).labels), "29 entries");
  EXPECT_ERROR(fit({.max_memory = 1000}, data.x, data.labels), "--n-hidden");
  EXPECT_THROW(fit({.cancelled = [] { return true; }}, data.x, data.labels), Cancelled);
  data.x(4, 2) = infinity;
  EXPECT_ERROR(fit({}, data.x, data.labels), "row 5, column 3");
}

TEST(Evaluate, ScoresEachLabelledRowOnceAndNeverLeaks) {
  const Blobs data = blobs(300, 20, 240, 0);  // The features say nothing of the class.
  const Evaluation result = evaluate(
      {}, data.x, data.labels, {.method = Method::elm, .n_hidden = 300, .C = {1e6}}, {.folds = 4});
  EXPECT_EQ(result.n_scored, 240);
  const auto& scores = std::get<ClassScores>(result.scores);
  EXPECT_EQ(scores.per_class[1].support, 80);
  EXPECT_NEAR(scores.accuracy, 1.0 / 3, 0.1);
  EXPECT_NEAR(scores.kappa, (scores.accuracy - 1.0 / 3) * 1.5, 1e-12);
  const Evaluation hidden = evaluate({}, data.x, data.labels, {.n_hidden = 20},
                                     {.transductive = true, .labels_per_class = 10});
  EXPECT_EQ(hidden.n_scored, 210);
  EXPECT_NEAR(std::get<ClassScores>(hidden.scores).accuracy, 1.0 / 3, 0.1);
}

// What label() returns for the rows that each run of the protocol hides.
std::vector<ScoredSplit> labeled_runs(const Samples& samples, const Labels& labels, Options options,
                                      const Protocol& protocol) {
  const Targets truth = targets_of(labels, options.task, samples.rows());
  std::vector<ScoredSplit> runs;
  for (Index run = 0; run < protocol.repeats; ++run) {
    Random random(run, Stream::kept_labels);
    const std::vector<Index> hidden = rows_to_hide(truth, protocol, random);
    const Targets kept = hiding(truth, hidden);
    Labels fewer = labels;
    if (options.task == Task::classify) fewer.indices = kept.classes().indices;
    if (options.task != Task::classify) fewer.values = kept.values();
    if (options.method != Method::automatic) options.seed = run;
    const Labeling result = label({}, samples, fewer, options);
    runs.push_back({hidden, take(result.transduction, hidden), result.model.classes(),
                    result.model.thresholds()});
  }
  return runs;
}

TEST(Evaluate, TransductiveRunsScoreExactlyWhatLabelReturns) {
  Blobs data = blobs(150, 6, 150, 1.2);
  // Columns of unlike sizes are tabular, unless they are scaled as the options say.
  for (Index i = 0; i < 150; ++i) data.x(i, 0) *= 1000;
  Labels tags{.classes = {"a", "b", "c"},
              .values = one_hot(class_targets(data.labels).classes(), all_indices(150))};
  const Labels values{.values = times(tags.values, noise(3, 1))};
  const Protocol protocol{.transductive = true, .labeled_share = 0.08, .repeats = 2};
  const auto figure = [](const Scores& scores) {
    return match(
        scores, [](const ClassScores& classes) { return classes.log_loss; },
        [](const ValueScores& quantities) { return quantities.rmse; },
        [](const TagScores& of_tags) { return of_tags.f1_micro; });
  };
  for (const auto& [labels, options] :
       std::vector<std::pair<Labels, Options>>{{data.labels, {}},
                                               {data.labels, {.scale = Scale::standard}},
                                               {data.labels, {.method = Method::selm}},
                                               {values, {.task = Task::regress}},
                                               {tags, {.task = Task::multilabel}}}) {
    const Scores expected = kind_of(options.task)
                                .score(targets_of(labels, options.task, 150),
                                       labeled_runs(data.x, labels, options, protocol));
    EXPECT_EQ(figure(evaluate({}, data.x, labels, options, protocol).scores), figure(expected));
  }
}

TEST(PartialFit, HoldsRowsOutAsOneFitToAllOfThemDoes) {
  const Blobs data = blobs(180, 4, 180, 1);
  const Options options{.method = Method::elm, .n_hidden = 40, .C = {10}, .scale = Scale::none};
  const auto fit_batches = [&](const Blobs& all, Index size) {
    PartialState state;
    serial_chunks(all.x.rows(), size, [&](Index first, Index count) {
      Labels batch = all.labels;
      batch.indices.assign(&all.labels.indices[first], &all.labels.indices[first] + count);
      partial_fit({}, all.x.view().row_range(first, count), batch, options, state);
    });
    return state;
  };
  const Estimate whole = estimate(fit({}, data.x, data.labels, options).model).value();
  const Model model = fit_batches(data, 30).model.value();
  EXPECT_EQ(estimate(model).value().n_held_out, 180);
  EXPECT_DOUBLE_EQ(estimate(model).value().score, whole.score);
  EXPECT_TRUE(check_drift({}, model, data.x).messages.empty());
  EXPECT_FALSE(check_drift({}, model, plus(data.x, 100, Dense(180, 4, 1))).messages.empty());

  // Beyond its size, the sample is the same however the rows are cut, and has late rows too.
  const Blobs many = blobs(1000, 4, 1000, 1);
  const Dense sample = fit_batches(many, 100).sample;
  EXPECT_EQ(sample, fit_batches(many, 250).sample);
  const Dense first_column = flip(many.x);
  Index n_late = 0;
  for (Index i = 0; i < sample.rows(); ++i)
    n_late += std::ranges::count(first_column.row(0).last(500), sample(i, 5));
  EXPECT_NEAR(n_late, 100, 25);
}

TEST(PartialFit, IsNotFlatteredByFurtherPassesOverTheSameRows) {
  const Blobs data = blobs(150, 20, 150, 0);  // The features say nothing of the class.
  PartialState state;
  for (int pass = 0; pass < 5; ++pass)
    partial_fit({}, data.x, data.labels, {.method = Method::elm, .n_hidden = 300, .C = {100}},
                state);
  EXPECT_GT(share_right(state.model.value().predict_proba(data.x)), 0.95);
  EXPECT_NEAR(estimate(state.model.value()).value().score, 1.0 / 3, 0.12);
}

}  // namespace
}  // namespace ulmus
