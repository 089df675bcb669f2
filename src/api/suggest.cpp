#include "ulmus/suggest.hpp"

#include <algorithm>
#include <vector>

#include "api/training.hpp"
#include "auto/class_names.hpp"
#include "auto/suggestions.hpp"
#include "core/arrays.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "features/column_groups.hpp"
#include "model/model_data.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The group of columns that the labels favour, or else the most promising one.
Samples leading_group(const Job& job, const Samples& samples, const Targets& targets,
                      const SparseMatrix* graph) {
  const std::vector<Samples> groups = column_groups(samples);
  const bool has_one_class =
      job.options.task == Task::classify && classes_to_cover(targets).n_outputs() < 2;
  if (groups.size() == 1 || has_one_class || testable_rows(targets).empty()) return groups[0];
  Summary unreported;
  const Model model = train({job.context, job.options, unreported}, samples, targets, graph, false,
                            without_networks())
                          .model;
  return groups[group_position(groups, model.data().input.columns)];
}

}  // namespace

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

  const std::vector<Index> unseen = rows_without_image(samples);
  if (selection == Selection::random) {
    rows = without(rows, unseen);
    rows = take(rows, Random(options.seed, Stream::audit).sample(std::ssize(rows), count));
  } else {
    const Samples group = leading_group(call.job(), samples, targets, graph);
    const NamedRows named(group, targets, graph == nullptr);
    const Targets classes = classes_to_cover(named.targets());
    const Workspace workspace(call.job(), named.samples(), classes.weights, graph,
                              classes.n_outputs());
    // Those without an image are copies of each other, so one more makes up for them.
    rows = informative_rows(call.job(), workspace, classes,
                            std::min(count, samples.rows()) + (unseen.empty() ? 0 : 1));
    std::erase_if(rows, [&](Index row) { return std::ranges::binary_search(unseen, row); });
    rows.resize(std::min(std::ssize(rows), count));
  }
  if (std::ssize(rows) < count)
    call.job().note("Only {} can be suggested.", counted(std::ssize(rows), "unlabelled row"));
  return {std::move(rows), call.finish()};
}

}  // namespace ulmus
