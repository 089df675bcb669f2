#include "ulmus/evaluate.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/text.hpp"
#include "evaluate/evaluation.hpp"
#include "evaluate/paired_test.hpp"
#include "evaluate/split_scorer.hpp"
#include "model/outliers.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {
namespace {

struct ScoredModel {
  Targets truth;
  ScoredSplit split;
  Evaluation evaluation;
};

ScoredModel scored_model(const Context& context, const Model& model, const TestSet& test,
                         const std::vector<Index>& left_out = {}) {
  const Targets truth = targets_of(test.labels, model.options().task, test.samples.rows());
  SplitScorer scorer(context, truth);
  scorer.score(model, test.samples, without(labeled_rows(truth), left_out));
  Evaluation evaluation = scorer.result();
  append(check_drift(context, model, test.samples), evaluation.summary);
  return {truth, scorer.splits()[0], std::move(evaluation)};
}

// The labelled rows that would favour one of the two.
std::vector<Index> learned_by_either(const Context& context, const Model& first,
                                     const TestSet& for_first, const Model& second,
                                     const TestSet& for_second) {
  const ThreadScope threads(context);
  std::vector<Index> rows;
  std::ranges::set_union(learned_rows(first.data(), for_first.samples),
                         learned_rows(second.data(), for_second.samples), std::back_inserter(rows));
  const Targets truth =
      targets_of(for_first.labels, first.options().task, for_first.samples.rows());
  rows = without(rows, unlabeled_rows(truth));
  if (!rows.empty() && rows.size() == labeled_rows(truth).size()) {
    fail(phrase("one of the models has learned from every labelled row"),
         {phrase("label the rows that suggest draws with {}", option("random"))});
  }
  return rows;
}

}  // namespace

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
  return scored_model(context, model, test).evaluation;
}

Comparison compare(const Context& context, const Model& first, const TestSet& for_first,
                   const Model& second, const TestSet& for_second) {
  const Task task = first.options().task;
  if (second.options().task != task) fail("the two models are for different tasks");
  const std::vector<Index> learned =
      learned_by_either(context, first, for_first, second, for_second);
  const ScoredModel a = scored_model(context, first, for_first, learned);
  const ScoredModel b = scored_model(context, second, for_second, learned);
  if (for_first.labels.name != for_second.labels.name || a.split.rows != b.split.rows) {
    fail(phrase("the two models would be scored on different labels"),
         {phrase("name one column with {}", option("target"))});
  }
  const std::vector<ScoreParts> of_first = entity_parts(a.truth, a.split);
  const std::vector<ScoreParts> of_second = entity_parts(b.truth, b.split);
  Comparison comparison{{a.evaluation, b.evaluation},
                        pooled_score(of_second, task) - pooled_score(of_first, task),
                        paired_p_value(of_first, of_second, task)};
  if (!learned.empty()) {
    note(comparison.evaluations[0].summary, "Left out {} that one of the models has learned from.",
         counted(std::ssize(learned), "row"));
  }
  if (comparison.p_value < 0.05)
    comparison.better = (comparison.difference > 0) != (task == Task::regress) ? 1 : 0;
  return comparison;
}

}  // namespace ulmus
