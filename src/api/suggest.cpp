#include "ulmus/suggest.hpp"

#include "core/earlier_rows.hpp"
#include "core/text.hpp"
#include "suggest/finding.hpp"
#include "suggest/finding_round.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {

Suggestions suggest(const Context& context, const Samples& samples, const Labels& labels,
                    Index count, Selection selection, const Options& options,
                    const SparseMatrix* graph, const Assignment* assignment) {
  validate(options);
  refuse(count < 1, "the number of suggestions must be at least 1");
  const FitInputs inputs{samples, targets_of(labels, options.task, samples.rows()), graph};
  check_graph(graph, options, samples.rows());
  Call call(context, options);
  const std::vector<Index> open = without(unlabeled_rows(inputs.targets), earlier_rows(labels));
  if (open.empty() && (assignment == nullptr || assignment->shared.empty())) {
    fail(phrase("every row has a label already"),
         {phrase("use {} if the last column is a feature", option("target", "none")),
          phrase("say what marks a missing label with {}", option("unlabeled"))});
  }
  Suggestions suggestions =
      assignment != nullptr
          ? suggest_assigned_rows(call.job(), inputs, count, selection, *assignment)
          : suggest_rows(call.job(), inputs, count, selection, open);
  const Index n_found = std::ssize(suggestions.rows);
  if (n_found < count)
    call.job().note("Only {} can be suggested.", counted(n_found, "unlabelled row"));
  suggestions.summary = call.finish();
  return suggestions;
}

LikeliestRows likeliest(const Context& context, const Samples& samples, const Labels& labels,
                        Index count, const Finding& finding, const Options& options) {
  validate(options);
  refuse(count < 1, "the number of suggestions must be at least 1");
  check_finding(options.task, finding, samples);
  Call call(context, options);
  LikeliestRows result = finding_round(call.job(), samples, labels, count, finding);
  result.suggestions.summary = call.finish();
  return result;
}

}  // namespace ulmus
