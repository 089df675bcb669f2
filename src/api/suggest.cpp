#include "ulmus/suggest.hpp"

#include <vector>

#include "auto/suggestions.hpp"
#include "core/arrays.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace ulmus {

Suggestions suggest(const Context& context, const Samples& samples, const Labels& labels,
                    Index count, Selection selection, const Options& options,
                    const SparseMatrix* graph) {
  validate(options);
  refuse(count < 1, "the number of suggestions must be at least 1");
  const Targets targets = targets_of(labels, options.task, samples.rows());
  check_graph(graph, options, samples.rows());
  Call call(context, options);
  std::vector<Index> rows = unlabeled_rows(targets);
  if (rows.empty()) {
    fail({.cause = phrase("every row has a label already"),
          .advice = {phrase("use {} if the last column is a feature", option("target", "none")),
                     phrase("say what marks a missing label with {}", option("unlabeled"))}});
  }

  if (selection == Selection::random) {
    rows = take(rows, Random(options.seed, Stream::audit).sample(std::ssize(rows), count));
  } else {
    const Targets classes = classes_to_cover(targets);
    const Workspace workspace(call.job(), samples, classes.weights, graph, classes.n_outputs());
    rows = informative_rows(call.job(), workspace, classes, count);
  }
  if (std::ssize(rows) < count)
    call.job().note("Only {} can be suggested.", counted(std::ssize(rows), "unlabelled row"));
  return {std::move(rows), call.finish()};
}

}  // namespace ulmus
