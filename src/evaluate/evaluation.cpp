#include "evaluate/evaluation.hpp"

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/sparse.hpp"
#include "core/subset.hpp"
#include "evaluate/split_scorer.hpp"
#include "schema/labels/leaks.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

bool hides_labels(const Protocol& protocol) {
  return protocol.labels_per_class || protocol.labeled_share;
}

// The rows that each split takes out of the training.
Folds scored_folds(const Targets& targets, const Protocol& protocol, bool has_test,
                   std::uint64_t seed) {
  Random random(seed, Stream::splits);
  if (has_test || protocol.transductive) return {{}};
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

std::vector<Index> rows_to_hide(const Targets& targets, const Protocol& protocol, Random& random) {
  if (!hides_labels(protocol)) return {};
  return without(labeled_rows(targets),
                 protocol.labels_per_class
                     ? rows_per_class(targets, *protocol.labels_per_class, random)
                     : stratified_share(targets, *protocol.labeled_share, 1, 0, random));
}

Evaluation run_protocol(const Context& context, const Samples& samples, const Targets& targets,
                        const Options& options, const Protocol& protocol, const TestSet* test,
                        const SparseMatrix* graph) {
  const bool has_test = test != nullptr;
  const Targets truth =
      has_test ? targets_of(test->labels, options.task, test->samples.rows()) : targets;
  SplitScorer scorer(context, truth);
  // Fits all rows but `fold`, with the labels that the protocol keeps.
  const auto fit_without = [&](const std::vector<Index>& fold, const Options& run, Random& random) {
    const std::vector<Index> rows = without(all_indices(samples.rows()), fold);
    const Targets known = take(targets, rows);
    const SparseMatrix of_rows = graph != nullptr ? submatrix(*graph, rows) : SparseMatrix();
    return scorer.fit(Subset(samples, rows).samples(),
                      hiding(known, rows_to_hide(known, protocol, random)), run,
                      graph != nullptr ? &of_rows : nullptr);
  };

  // A workspace depends on the seed, so the fits that share one keep the seed.
  const bool shares_workspaces = options.method == Method::automatic;
  Workspaces shared;
  const Index n_folds = std::ssize(scored_folds(targets, protocol, has_test, options.seed));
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
    } else if (n_folds > 1 && !hides_labels(protocol) &&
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
  Evaluation evaluation = scorer.result();
  // A fit to a few of the labels may not notice a column that gives them all away.
  Summary on_columns;
  warn_of_leaks(samples, targets, on_columns);
  append(on_columns, evaluation.summary);
  return evaluation;
}

}  // namespace ulmus
