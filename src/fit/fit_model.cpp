#include "fit/fit_model.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "auto/class_priors.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/provenance.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "features/column_groups.hpp"
#include "fit/assess_fit.hpp"
#include "fit/fit_group.hpp"
#include "fit/fusion.hpp"
#include "linalg/normalization.hpp"
#include "schema/columns/boilerplate.hpp"
#include "schema/columns/row_order.hpp"
#include "schema/labels/entity_ids.hpp"
#include "schema/labels/leaks.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// A group of columns that the model may use.
struct Candidate {
  Samples samples;
  NamedLabels labels;
  const Workspace* workspace = nullptr;
  GroupModel model{};
  RowResults results{};
  Summary summary{};
};

// Whether the group keeps its boilerplate, and each labelled row opens with its own template.
bool has_template_for_each_label(const Candidate& group) {
  const std::vector<Column>& columns = group.samples.columns();
  if (group_kind(columns) != GroupKind::verbatim || !group.labels.names.empty()) return false;
  const Index j = std::ranges::find_if(columns, has_content) - columns.begin();
  const std::vector<std::string>& texts = columns[j].content->cells;
  const auto text_of = [&](Index row) { return std::string(content_cell(group.samples, row, j)); };
  return openings_tell_apart(transformed(labeled_rows(group.labels.targets), text_of), texts,
                             columns[j].boilerplate);
}

// The one group to use where no label can be held out.
void keep_likeliest_group(const Job& job, std::vector<Candidate>& groups) {
  const Index n_verbatim = std::ranges::count(
      groups, GroupKind::verbatim,
      [](const Candidate& group) { return group_kind(group.samples.columns()); });
  if (const auto templated = std::ranges::find_if(groups, has_template_for_each_label);
      templated != groups.end()) {
    std::iter_swap(groups.begin(), templated);
    job.note("Each class opens with a recurring sentence of its own, so those count after all.");
  } else if (n_verbatim > 0) {
    warn(job.summary, {},
         phrase("no label can test whether the recurring sentences tell the class"),
         {phrase("if they may, label two rows of each class")});
  }
  if (std::ssize(groups) > 1 + n_verbatim) {
    job.note("Only {} is used: it takes two labels of a class to test the others.",
             group_name(groups[0].samples.columns()));
  }
  groups.erase(groups.begin() + 1, groups.end());
}

// The groups that labels can choose among. Names may give classes that only the texts know.
std::vector<Candidate> candidate_groups(const Job& job, const FitInputs& inputs) {
  std::vector<Candidate> groups;
  Index n_outputs = 0;
  for (const Samples& group : job.options.method == Method::automatic
                                  ? column_groups(inputs.samples)
                                  : std::vector{inputs.samples}) {
    groups.push_back({group, group_labels(group, inputs)});
    n_outputs = std::max(n_outputs, groups.back().labels.targets.n_outputs());
  }
  const bool cannot_test = groups.size() > 1 && testable_rows(inputs.targets).empty();
  std::erase_if(
      groups, [&](const Candidate& group) { return group.labels.targets.n_outputs() < n_outputs; });
  if (cannot_test) keep_likeliest_group(job, groups);
  return groups;
}

// Says which columns the fit went without, and then what it did with each group that it uses.
void describe_groups(const Job& job, const std::vector<Candidate>& candidates,
                     const std::vector<Index>& used, const std::vector<double>& weights) {
  std::vector<std::string> unused;
  const std::vector<Column>& all = candidates.back().model.input.columns;
  for (std::size_t j = 0; j < all.size(); ++j) {
    const auto has_it = [&](Index k) { return is_used(candidates[k].model.input.columns[j]); };
    if (is_used(all[j]) && std::ranges::none_of(used, has_it))
      unused.push_back(all[j].name.empty() ? std::to_string(j + 1) : all[j].name);
  }
  if (!unused.empty())
    job.note("Left out {}: the held-out labels show no gain.", shown_list(unused));
  for (const Index k : used) {
    if (const auto& columns = candidates[k].model.input.columns;
        group_kind(columns) == GroupKind::verbatim)
      job.note("The held-out labels show a gain from {}, so those count after all.",
               group_name(columns));
    if (used.size() > 1) {
      job.detail("From {}, with {:.0f}% of the weight:",
                 group_name(candidates[k].model.input.columns), 100 * weights[k] / sum(weights));
    }
    append(candidates[k].summary, job.summary);
  }
}

// Gives the model the groups that earn a weight, the heaviest first, and returns their joint
// results. Only those candidates are left, in that order.
RowResults fuse_groups(const Job& job, std::vector<Candidate>& candidates, ModelData& model) {
  std::vector<HeldOut> held_out;
  std::vector<GroupKind> kinds;
  for (const Candidate& group : candidates) {
    held_out.push_back(group.results.held_out);
    kinds.push_back(group_kind(group.model.input.columns));
  }
  Fusion fusion = fit_fusion(held_out, kinds, candidates[0].labels.without_names());
  std::vector<Index> used = largest_first(fusion.weights);
  std::erase_if(used, [&](Index k) { return fusion.weights[k] == 0; });
  describe_groups(job, candidates, used, fusion.weights);
  candidates = transformed(used, [&](Index k) { return std::move(candidates[k]); });
  for (Candidate& group : candidates) model.groups.push_back(std::move(group.model));

  RowResults results = std::move(candidates[0].results);
  if (used.size() == 1) {
    // Labels that only this group held out had no part in choosing it.
    put_rows(fusion.held_out.results, positions_in(results.held_out.rows, fusion.held_out.rows),
             results.held_out.results);
    return results;
  }
  model.group_weights = take(fusion.weights, used);
  model.group_bias = fusion.bias;
  results.held_out = std::move(fusion.held_out);
  ScoreList of_groups{std::exchange(results.all, {})};
  results.refinement.clear();
  results.has_only_copies = false;
  for (Candidate& group : std::span(candidates).subspan(1))
    of_groups.push_back(std::move(group.results.all));
  if (std::ranges::any_of(of_groups, &Matrix<double>::empty)) {
    results.is_inferred = false;
    return results;
  }
  results.all = fused_scores(model, std::move(of_groups));
  if (model.classifies()) softmax_rows(1, results.all);
  return results;
}

std::vector<const MappedRows*> rows_of(const std::vector<Candidate>& groups) {
  return transformed(groups, [](const Candidate& group) { return &group.workspace->rows(); });
}

// Builds the workspaces, and gives each group's labels the entities that any of them shows.
void prepare_groups(const Job& job, const FitInputs& inputs, Workspaces& workspaces,
                    std::vector<Candidate>& groups) {
  for (Candidate& group : groups) {
    const Job inner{job.context, job.options, groups.size() > 1 ? group.summary : job.summary};
    const InputPlan plan = input_plan(job.options, teaching_labels(group.labels.targets));
    group.workspace = &workspaces.of(inner, group.samples, group.labels, plan, inputs.graph);
  }
  Targets given = groups[0].labels.without_names();
  find_entities(rows_of(groups), given);
  if (given.provenance.empty()) return;
  describe_entities(teaching_labels(given), job.summary);
  for (Candidate& group : groups) {
    group.labels.targets.provenance = given.provenance;
    group.labels.targets.provenance.resize(group.labels.targets.rows());
  }
}

}  // namespace

FitInputs checked_inputs(const Job& job, const Samples& samples, Targets targets,
                         const SparseMatrix* graph) {
  check_graph(graph, job.options, samples.rows());
  if (targets.rows() == 0) fail("there are no rows");
  const Targets known = teaching_labels(without_weightless(targets));
  Samples usable = without_labeled_only_columns(samples, known, job.summary);
  usable = without_entity_ids(usable, targets, job.summary);
  warn_of_leaks(usable, known, job.summary);
  return {without_leaking_dates(usable, known, job.summary), std::move(targets), graph};
}

Targets surveyed_targets(const Job& job, const FitInputs& inputs, Workspaces& workspaces) {
  Targets targets = inputs.targets;
  const bool has_others = !rows_to_label(targets).empty();
  if (!has_others && !may_find_entities(targets)) {
    describe_entities(targets, job.summary);
    return targets;
  }
  std::vector<Candidate> candidates = candidate_groups(job, inputs);
  prepare_groups(job, inputs, workspaces, candidates);
  targets.provenance = candidates[0].labels.without_names().provenance;
  // Only a fit can tell how many rows labels by class stand for.
  if (has_others && !are_by_class(targets) &&
      cover_rows(rows_of(candidates), targets, {}).uncovered_share > max_uncovered_share &&
      !keep_random_tests(job, 0, targets)) {
    warn(
        job.summary, {},
        phrase(
            "many unlabelled rows are unlike the labelled ones, whose scores do not hold for them"),
        {phrase("also label the rows that suggest draws with {}", option("random"))});
  }
  return targets;
}

FitInputs checked_inputs(const Job& job, const Samples& samples, const Labels& labels,
                         const SparseMatrix* graph) {
  FitInputs inputs =
      checked_inputs(job, samples, targets_of(labels, job.options.task, samples.rows()), graph);
  if (!labels.sampling) return inputs;
  if (std::ssize(labels.sampling->positions) != samples.rows() ||
      labels.sampling->n_rows < samples.rows())
    fail("the labels' sampling does not fit {}", counted(samples.rows(), "row"));
  inputs.sampling = &*labels.sampling;
  return inputs;
}

NamedLabels group_labels(const Samples& group, const FitInputs& inputs) {
  if (inputs.graph != nullptr) return {without_weightless(inputs.targets)};
  return named_labels(group, inputs.targets);
}

ModelFit fit_model(const Job& job, const FitInputs& inputs, const FitRequest& request) {
  std::vector<Candidate> candidates = candidate_groups(job, inputs);
  const NamedLabels& leading = candidates[0].labels;
  const Index n_names = std::ssize(leading.names);
  const Index n_labels = std::ssize(labeled_rows(leading.targets));
  require_labels(leading.targets, n_labels);
  ModelData model = start_model(job, leading.targets, leading.n_rows(), n_labels - n_names);
  if (n_names > 0)
    job.note("The names of {} count as a label each.", counted(n_names, model.kind().noun()));
  prior_shares(job.options, model.classes);  // Refuses a wrong name before the long work.

  Workspaces unshared;
  prepare_groups(job, inputs, request.workspaces != nullptr ? *request.workspaces : unshared,
                 candidates);
  const NamedLabels labels = leading;
  const bool fuses = candidates.size() > 1;
  for (Candidate& group : candidates) {
    const Job inner{job.context, job.options, fuses ? group.summary : job.summary};
    group.labels.targets = teaching_labels(std::move(group.labels.targets));
    Recipe recipe = choose_recipe(job.options, group.labels.targets, *group.workspace);
    if (!group.labels.names.empty()) trust_names(n_labels, recipe);
    if (request.edit) request.edit(recipe);
    if (recipe.distiller == Distiller::none) model.can_predict = false;
    std::tie(group.model, group.results) =
        fit_group(inner, recipe, *group.workspace, group.labels,
                  request.labels_rows || model.kind().calibrates_on_rows());
  }
  if (const Index n_kept = n_labels - std::ssize(labeled_rows(leading.targets)); n_kept > 0)
    job.note("{} from the page's grid are kept, but not learned from.", counted(n_kept, "label"));
  if (!fuses) model.groups.push_back(std::move(candidates[0].model));
  RowResults results =
      fuses ? fuse_groups(job, candidates, model) : std::move(candidates[0].results);
  if (results.has_only_copies)
    job.note("Every unlabelled row is a copy of a labelled one, and follows its labels.");
  return finish_model(job, std::move(model), inputs.samples, rows_of(candidates), labels,
                      std::move(results), inputs.sampling);
}

}  // namespace ulmus
