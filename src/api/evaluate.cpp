#include "ulmus/evaluate.hpp"

#include "core/earlier_rows.hpp"
#include "evaluate/evaluation.hpp"
#include "evaluate/split_scorer.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

Evaluation evaluate(const Context& context, const Samples& samples, const Labels& labels,
                    const Options& options, const Protocol& protocol, const TestSet* test,
                    const SparseMatrix* graph) {
  validate(options);
  check_protocol(protocol, options.task, test != nullptr);
  const Targets targets = usable_targets(targets_of(labels, options.task, samples.rows()));
  check_graph(graph, options, samples.rows());
  if (test == nullptr) require_own_labels(targets, "score");
  return run_protocol(context, samples, targets, options, protocol, test, graph);
}

Evaluation evaluate(const Context& context, const Model& model, const TestSet& test) {
  const Targets truth = targets_of(test.labels, model.options().task, test.samples.rows());
  SplitScorer scorer(context, truth);
  scorer.score(model, test.samples, labeled_rows(truth));
  Evaluation evaluation = scorer.result();
  append(check_drift(context, model, test.samples), evaluation.summary);
  return evaluation;
}

}  // namespace ulmus
