#include "fit/fit_group.hpp"

#include <algorithm>
#include <vector>

#include "auto/copies.hpp"
#include "auto/distill.hpp"
#include "auto/self_training.hpp"
#include "auto/stack.hpp"
#include "core/arrays.hpp"
#include "core/options.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "features/column_groups.hpp"
#include "features/content_map.hpp"
#include "linalg/normalization.hpp"
#include "papers/methods.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

GroupFit fit_top_layer(const Job& job, const Elm& elm, const Workspace& workspace,
                       const RowSource& inputs, const Targets& targets) {
  const Options& options = job.options;
  if (options.method == Method::selm) {
    if (options.formulation == Formulation::propagate)
      return fit_propagated_elm(job, workspace.rows(), inputs, targets, workspace.given_graph());
    return fit_selm(job, inputs, targets,
                    graph_weights(job, workspace.rows(), workspace.given_graph()));
  }
  return fit_elm(job, elm, {inputs}, targets);
}

// Networks that are fitted to the labels themselves, above any lower layers.
GroupFit fit_networks(const Job& job, const Elm& elm, const Workspace& workspace,
                      const Targets& targets) {
  const RowSource& inputs = workspace.rows().inputs();
  if (job.options.layers.empty()) return fit_top_layer(job, elm, workspace, inputs, targets);
  AutoencoderStack stack = stack_autoencoders(job, inputs, targets.weights);
  GroupFit fit = fit_top_layer(job, elm, workspace, MatrixRows<double>(stack.outputs), targets);
  fit.predictor.layers = std::move(stack.layers);
  return fit;
}

GroupFit follow_recipe(const Job& job, const Recipe& recipe, const Workspace& workspace,
                       const NamedLabels& labels) {
  if (recipe.is_transductive) return infer_and_distill(job, recipe, workspace, labels);
  if (job.options.class_prior)
    job.warn("every row has a label, so {} has no effect", option("class_prior"));
  if (!recipe.learners.empty())
    return stack_labeled_rows(job, recipe, workspace.rows(), labels.targets);
  if (job.options.method != Method::selm && !recipe.self_trains &&
      !unlabeled_rows(labels.targets).empty())
    job.note("The outputs are fitted to the labelled rows only.");
  return fit_networks(job, recipe.elm, workspace, labels.targets);
}

// A network holds its labels out one by one, which related or ordered labels do not allow. Where
// all must be held out, it may have had room for only a sample.
bool needs_refitting(const Job& job, const Recipe& recipe, const Targets& targets,
                     const HeldOut& held_out) {
  return recipe.learners.empty() &&
         (has_entities(targets) || has_order(targets) ||
          (recipe.elm.holds_out_all && std::ssize(held_out.rows) == validation_size(job.options)));
}

// Each fold has a fit of its own.
HeldOut held_out_by_refitting(const Job& job, const Recipe& recipe, const Workspace& workspace,
                              const Targets& targets) {
  Summary unreported;
  const Context quiet = without_progress(job.context);
  Elm elm = recipe.elm;
  elm.holds_out_all = false;
  HeldOut held_out;
  for (const std::vector<Index>& fold : stacking_folds(job, targets, recipe.max_held_out)) {
    const Predictor predictor =
        fit_networks({quiet, job.options, unreported}, elm, workspace, known_without(targets, fold))
            .predictor;
    Matrix<double> results =
        predictor_outputs(quiet, predictor, SelectedRows(workspace.rows().inputs(), fold));
    if (targets.task() == Task::classify && !predictor.votes)
      softmax_rows(predictor.inverse_temperature, results);
    std::ranges::copy(fold, std::back_inserter(held_out.rows));
    append_rows(results, held_out.results);
  }
  return held_out;
}

void warn_of_blank_rows(const Job& job, const InputMap& map, Index count) {
  const auto has_typed_text = [](const Column& column) {
    return column.content && !column.content->is_of_files;
  };
  if (count == 0 || std::ranges::none_of(map.columns, has_typed_text)) return;
  job.warn("in {}, {} no known text, so what it says of them is a guess", group_name(map.columns),
           counted(count, "unlabelled row") + (count == 1 ? " has" : " have"));
}

}  // namespace

std::pair<GroupModel, RowResults> fit_group(const Job& job, const Recipe& recipe,
                                            const Workspace& workspace, const NamedLabels& labels,
                                            bool labels_rows) {
  const MappedRows& rows = workspace.rows();
  GroupFit fit = follow_recipe(job, recipe, workspace, labels);
  if (needs_refitting(job, recipe, labels.targets, fit.results.held_out))
    fit.results.held_out = held_out_by_refitting(job, recipe, workspace, labels.targets);
  if (recipe.self_trains) fit = self_trained(job, recipe.elm, rows, labels, std::move(fit));
  auto& [predictor, results] = fit;
  GroupModel model = group_model(job, rows, std::move(predictor));
  const std::vector<Index> blank = rows.blank_rows();
  if (labels_rows)
    warn_of_blank_rows(job, rows.map(), std::ssize(without(blank, labeled_rows(labels.targets))));
  if (results.is_inferred) {
    flatten_rows(blank, results.all);
  } else if (labels_rows) {
    results.all = group_results(job.context, model, rows, job.options.task == Task::classify);
    put_rows(results.held_out.results, results.held_out.rows, results.all);
  }
  results = labels.without_names(std::move(results));
  // A plain ELM learns little from a row's copies, and is too quick to wait for their search.
  if (!is_plain(job.options.method)) {
    results.held_out = with_copies(results.held_out, rows.features(), labels.without_names(),
                                   std::ssize(results.held_out.rows) >= recipe.max_held_out);
  }
  return {std::move(model), std::move(results)};
}

GroupModel group_model(const Job& job, const MappedRows& rows, Predictor predictor) {
  for (const Term& term : predictor.terms) predictor.c = predictor.c ? predictor.c : term.c;
  if (const auto networks = predictor.bodies<Network>(); !networks.empty()) {
    job.detail("Fitted {} of {} {} neurons{}.", counted(std::ssize(networks), "network"),
               networks[0]->layer.size(), activation_names(predictor),
               predictor.c ? fmt::format(", with C = {:g}", *predictor.c) : "");
  }
  GroupModel group{rows.map(), std::move(predictor), Support{rows.mean_features()}};
  group.input.columns = without_contents(std::move(group.input.columns));
  group.support.radius = farthest_distance(rows.features(), group.support.center);
  return group;
}

}  // namespace ulmus
