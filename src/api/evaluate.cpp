#include "ulmus/evaluate.hpp"

#include <vector>

#include "api/split_scorer.hpp"
#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/sparse.hpp"
#include "core/subset.hpp"
#include "schema/columns/row_order.hpp"
#include "schema/labels/leaks.hpp"
#include "trust/protocol.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {
namespace {

// A fit to all rows but `part`, with the labels that the protocol keeps.
Model fit_without(SplitScorer& scorer, const Samples& samples, const Targets& targets,
                  const Options& options, const SparseMatrix* graph, const std::vector<Index>& part,
                  const Protocol& protocol, Random& random) {
  const std::vector<Index> rows = without(all_indices(samples.rows()), part);
  const Targets known = take(targets, rows);
  const SparseMatrix own_graph = graph != nullptr ? submatrix(*graph, rows) : SparseMatrix();
  return scorer.fit(Subset(samples, rows).samples(),
                    hiding(known, rows_to_hide(known, protocol, random)), options,
                    graph != nullptr ? &own_graph : nullptr);
}

}  // namespace

Evaluation evaluate(const Context& context, const Samples& given, const Labels& labels,
                    const Options& options, const Protocol& protocol, const TestSet* test,
                    const SparseMatrix* graph) {
  validate(options);
  const bool has_test = test != nullptr;
  check_protocol(protocol, options.task, has_test);
  const Targets targets = usable_targets(targets_of(labels, options.task, given.rows()));
  Summary on_columns;
  warn_of_leaks(given, targets, on_columns);
  const Samples samples = without_leaking_dates(given, targets, on_columns);
  check_graph(graph, options, samples.rows());
  const Targets truth =
      has_test ? targets_of(test->labels, options.task, test->samples.rows()) : targets;

  SplitScorer scorer(context, truth);
  Workspaces workspaces;
  const Index n_parts = std::ssize(test_parts(targets, protocol, has_test, options.seed));
  Progress progress(context, "Evaluating", protocol.repeats * n_parts);
  for (Index repeat = 0; repeat < protocol.repeats; ++repeat) {
    Options run = options;
    run.seed += repeat;
    Random random(run.seed, Stream::kept_labels);
    const auto parts = test_parts(targets, protocol, has_test, run.seed);
    if (protocol.transductive) {
      scorer.score_transduction(samples, targets, run, graph,
                                rows_to_hide(targets, protocol, random), workspaces);
      progress.advance();
    } else if (n_parts > 1 && !hides_labels(protocol) &&
               scorer.score_shared_folds(samples, targets, run, parts)) {
      progress.advance(n_parts);
    } else {
      for (const std::vector<Index>& part : parts) {
        scorer.score(fit_without(scorer, samples, targets, run, graph, part, protocol, random),
                     has_test ? test->samples : samples, has_test ? labeled_rows(truth) : part);
        progress.advance();
      }
    }
  }
  Evaluation evaluation = scorer.result();
  std::ranges::move(warning_texts(on_columns), std::back_inserter(evaluation.warnings));
  return evaluation;
}

Evaluation evaluate(const Context& context, const Model& model, const TestSet& test) {
  const Targets truth = targets_of(test.labels, model.options().task, test.samples.rows());
  SplitScorer scorer(context, truth);
  scorer.score(model, test.samples, labeled_rows(truth));
  Evaluation evaluation = scorer.result();
  evaluation.warnings = warning_texts(check_drift(context, model, test.samples));
  return evaluation;
}

}  // namespace ulmus
