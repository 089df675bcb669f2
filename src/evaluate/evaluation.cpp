#include "evaluate/evaluation.hpp"

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "core/sparse.hpp"
#include "core/subset.hpp"
#include "evaluate/split_scorer.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

bool hides_labels(const Protocol& protocol) {
  return protocol.labels_per_class || protocol.labeled_share;
}

// The rows that each split takes out of the training.
Folds scored_folds(const Targets& given, const Protocol& protocol, bool has_test,
                   std::uint64_t seed) {
  const Targets targets = own_labels(given);
  Random random(seed, Stream::splits);
  if (has_test || protocol.transductive) return {{}};
  if (protocol.holdout && has_order(targets)) return {latest_share(targets, *protocol.holdout)};
  if (protocol.holdout) return {stratified_share(targets, *protocol.holdout, 0, 1, random)};
  return stratified_folds(targets, protocol.folds, random);
}

}  // namespace

void check_protocol(const Protocol& protocol, Task task, bool has_test) {
  const auto outside = [](std::optional<double> share) {
    return share && !(*share > 0 && *share < 1);
  };
  const OptionMention per_class = option("labels_per_class");
  const OptionMention share = option("labeled_share");
  refuse(protocol.folds < 2, "{} must be at least 2", option("folds"));
  refuse(protocol.repeats < 1, "{} must be at least 1", option("repeats"));
  refuse(outside(protocol.holdout), "{} must be between 0 and 1", option("holdout"));
  refuse(outside(protocol.labeled_share), "{} must be between 0 and 1", share);
  refuse(protocol.labels_per_class.value_or(1) < 1, "{} must be at least 1", per_class);
  refuse(protocol.labels_per_class && protocol.labeled_share, "give {} or {}, not both", per_class,
         share);
  refuse(
      (protocol.holdout && has_test) || (protocol.transductive && (protocol.holdout || has_test)),
      "give only one of {}, {} and {}", option("holdout"), option("test"), option("transductive"));
  refuse(protocol.transductive && !hides_labels(protocol) && !supports(task, "labels_per_class"),
         "{} scores hidden labels; add {}", option("transductive"), share);
  refuse(protocol.transductive && !hides_labels(protocol), "{} scores hidden labels; add {} or {}",
         option("transductive"), per_class, share);
  if (protocol.labels_per_class) require_support(task, "labels_per_class");
}

std::vector<Index> rows_to_hide(const Targets& given, const Protocol& protocol, Random& random) {
  if (!hides_labels(protocol)) return {};
  const Targets targets = own_labels(given);
  return without(labeled_rows(targets),
                 protocol.labels_per_class
                     ? rows_per_class(targets, *protocol.labels_per_class, random)
                     : stratified_share(targets, *protocol.labeled_share, 1, 0, random));
}

Evaluation run_protocol(const Context& context, const Samples& all_columns, const Targets& given,
                        const Options& options, const Protocol& protocol, const TestSet* test,
                        const SparseMatrix* graph) {
  // The splits must know the entities, and no split's fit is to see their ids.
  Call survey(context, options);
  Workspaces shared;
  const FitInputs inputs = checked_inputs(survey.job(), all_columns, given, graph);
  const Samples& samples = inputs.samples;
  const Targets targets = surveyed_targets(survey.job(), inputs, shared);
  const bool has_test = test != nullptr;
  const Targets truth =
      has_test ? targets_of(test->labels, options.task, test->samples.rows()) : targets;
  SplitScorer scorer(context, truth);
  // Fits all rows but `fold`, with the labels that the protocol keeps.
  const auto fit_without = [&](const std::vector<Index>& fold, const Options& run, Random& random) {
    const std::vector<Index> rows = without(all_indices(samples.rows()), fold);
    const Targets known = take(known_without(targets, fold), rows);
    const SparseMatrix of_rows = graph != nullptr ? submatrix(*graph, rows) : SparseMatrix();
    return scorer.fit(Subset(samples, rows).samples(),
                      hiding(known, rows_to_hide(known, protocol, random)), run,
                      graph != nullptr ? &of_rows : nullptr);
  };

  // A workspace depends on the seed, so the fits that share one keep the seed.
  const bool shares_workspaces = options.method == Method::automatic;
  const Index n_folds = std::ssize(scored_folds(targets, protocol, has_test, options.seed));
  if (n_folds == 0) fail("no labelled row comes after another in the {}", option("order"));
  Progress progress(context, "Evaluating", protocol.repeats * n_folds);
  for (Index repeat = 0; repeat < protocol.repeats; ++repeat) {
    Options run = options;
    run.seed += repeat;
    Random random(run.seed, Stream::kept_labels);
    const Folds folds = scored_folds(targets, protocol, has_test, run.seed);
    if (protocol.transductive) {
      Workspaces unshared;
      scorer.score_transduction(samples, shares_workspaces ? options : run, graph,
                                rows_to_hide(targets, protocol, random),
                                shares_workspaces ? shared : unshared);
      progress.advance();
    } else if (n_folds > 1 && !hides_labels(protocol) && targets.provenance.empty() &&
               scorer.score_shared_folds(samples, run, folds)) {
      progress.advance(n_folds);
    } else {
      for (const std::vector<Index>& fold : folds) {
        scorer.score(fit_without(fold, run, random), has_test ? test->samples : samples,
                     has_test ? labeled_rows(truth) : fold);
        progress.advance();
      }
    }
  }
  if (!has_test) scorer.keep_fair_labels();
  Evaluation evaluation = scorer.result();
  Summary on_labels = survey.finish();
  std::erase_if(on_labels.messages,
                [](const Message& message) { return message.code == MessageCode::detail; });
  append(evaluation.summary, on_labels);
  evaluation.summary = std::move(on_labels);
  return evaluation;
}

}  // namespace ulmus
