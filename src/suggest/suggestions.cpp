#include "suggest/suggestions.hpp"

#include <cmath>
#include <ranges>

#include "auto/infer.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "features/column_groups.hpp"
#include "features/views.hpp"
#include "graph/propagation/diffusion.hpp"
#include "suggest/audit.hpp"
#include "suggest/design.hpp"
#include "suggest/kmeans.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// Each node as the average of those around it, which draws it towards the middle of its class.
Matrix<double> smoothed_view(const Job& job, const MappedRows& rows, const NodeGraph& graph,
                             Index n_centers) {
  const Matrix<float> view = similarity_view(job, rows, graph.nodes.first_row);
  const Index steps =
      std::lround(std::sqrt(ratio(view.rows(), n_centers)) / tuning::smoothing_step_divisor);
  return RandomWalk(graph.weights, job.options.precision)
      .diffuse(job.context, converted<double>(leading_columns(view)),
               std::clamp<Index>(steps, 1, tuning::max_diffusion_steps));
}

// The fit that suggestions go by, if the labels allow one. Classes need it only to choose among
// groups of columns.
std::optional<ModelFit> guiding_fit(const Job& job, const FitInputs& inputs, bool has_groups) {
  const Targets& targets = inputs.targets;
  const bool is_tested = !testable_rows(targets).empty();
  const bool is_of_use = match(
      targets.kind,
      [&](const ClassTargets&) {
        return has_groups && is_tested && without_weightless(targets).n_outputs() > 1;
      },
      [&](const TagTargets& tags) {
        return (is_tested && !tags.names.empty()) ||
               std::ranges::any_of(inputs.samples.columns(), knows_class_names);
      },
      [&](const ValueTargets&) { return is_tested; });
  if (!is_of_use) return std::nullopt;
  Summary unreported;
  return fit_model({job.context, job.options, unreported}, inputs,
                   {targets.task() != Task::classify, for_rows_alone});
}

std::vector<Index> rows_for_classes(const Job& job, const FitInputs& inputs, const Samples& group,
                                    Index count, const std::vector<Index>& among) {
  NamedLabels labels = group_labels(group, inputs);
  const std::vector<Index> answered = labeled_rows(labels.targets);
  const Targets& classes = labels.targets = without_weightless(teaching_labels(labels.targets));
  const Workspace workspace(job, group, labels, usual_inputs, inputs.graph);
  const MappedRows& rows = workspace.rows();
  const NodeGraph& graph = workspace.graph(job, classes.n_outputs());
  const Nodes& nodes = graph.nodes;
  const Targets given = node_targets(nodes, classes, job.options.class_weight);
  const std::vector<Index> labeled = labeled_rows(given);
  std::vector<Index> answered_nodes = take(nodes.node_of, answered);
  std::ranges::sort(answered_nodes);
  std::vector<Index> open = without(unlabeled_rows(given), answered_nodes);
  const std::vector<Index> row_of = first_rows_among(nodes, among);
  std::erase_if(open, [&](Index node) { return row_of[node] < 0; });
  Random random(job.options.seed, Stream::suggestions);
  count = std::min(count, std::ssize(open));
  if (count == 0) return {};
  const Index n_clustered =
      std::max(tuning::clustered_nodes, tuning::clustered_nodes_per_suggestion * count);
  open = random.sample(open, n_clustered);

  std::vector<double> weights(open.size(), 1);
  if (classes.n_outputs() > 1) {
    const Matrix<double> probabilities =
        infer(job, transductive_recipe(rows.map()), rows, graph, labels).results.all;
    for (std::size_t i = 0; i < open.size(); ++i) {
      weights[i] = 1 + tuning::min_suggestion_weight - std::ranges::max(probabilities.row(open[i]));
    }
  }
  const Matrix<double> points = smoothed_view(job, rows, graph, count + std::ssize(labeled));
  const std::vector<Index> chosen = representatives(job.context, take(points, open), weights,
                                                    take(points, labeled), count, random);
  return take(row_of, take(open, chosen));
}

Suggestions asked_as(Asked asked, std::vector<Index> rows) {
  std::vector<Provenance> provenance(rows.size(), {asked});
  return {std::move(rows), {}, std::move(provenance)};
}

// In the group of columns that the labels favour, or else in the most promising one.
Suggestions informative_suggestions(const Job& job, const FitInputs& inputs, Index count,
                                    const std::vector<Index>& among) {
  const std::vector<Samples> groups = column_groups(inputs.samples);
  const std::optional<ModelFit> fit = guiding_fit(job, inputs, groups.size() > 1);
  const Samples& group = groups[fit ? leading_group(groups, fit->model) : 0];
  if (job.options.task == Task::classify)
    return asked_as(Asked::chosen, rows_for_classes(job, inputs, group, count, among));

  const Workspace workspace(job, group, group_labels(group, inputs), usual_inputs, inputs.graph);
  Random random(job.options.seed, Stream::suggestions);
  Suggestions chosen = asked_as(
      Asked::chosen, designed_rows(job.context, workspace.graph(job, 0), fit ? &*fit : nullptr,
                                   among, labeled_rows(inputs.targets), count, random));
  if (!fit) return chosen;
  chosen.guesses = transformed(chosen.rows, [&](Index row) {
    return guess_text(job.options.task, fit->results.all.row(row),
                      {fit->model.classes(), fit->model.thresholds()});
  });
  return chosen;
}

}  // namespace

std::vector<Index> rows_without_content(const Samples& samples) {
  std::vector<Index> rows;
  const std::vector<Column>& columns = samples.columns();
  const bool is_one_text = columns.size() == 1 && columns[0].kind == ColumnKind::text;
  const auto shown =
      std::ranges::find(columns, is_one_text ? ColumnKind::text : ColumnKind::image, &Column::kind);
  for (Index row = 0; shown != columns.end() && row < samples.rows(); ++row) {
    if (std::isnan(cell_value(samples, row, shown - columns.begin()))) rows.push_back(row);
  }
  return rows;
}

Suggestions suggest_rows(const Job& job, const FitInputs& inputs, Index count, Selection selection,
                         const std::vector<Index>& among) {
  const std::vector<Index> open = without(among, rows_without_content(inputs.samples));
  if (selection == Selection::audit) return audit_rows(job, inputs, open, count);
  if (selection == Selection::random)
    return asked_as(Asked::random, Random(job.options.seed, Stream::audit).sample(open, count));
  return informative_suggestions(job, inputs, count, open);
}

Suggestions suggest_assigned_rows(const Job& job, const FitInputs& inputs, Index count,
                                  Selection selection, const Assignment& assignment) {
  const Index n_rows = inputs.samples.rows();
  const auto is_row = [n_rows](Index row) { return row >= 0 && row < n_rows; };
  if (!std::ranges::all_of(assignment.own, is_row) || !std::ranges::is_sorted(assignment.own) ||
      !std::ranges::all_of(assignment.shared, is_row)) {
    fail("the assignment is of other data");
  }
  const std::vector<Index> unseen = rows_without_content(inputs.samples);
  std::vector<Index> shared = assignment.shared;
  std::erase_if(shared, [&](Index row) { return std::ranges::binary_search(unseen, row); });
  count = std::min(count, n_rows);
  const Index n_own =
      count - std::min(std::ssize(shared), divided_up(count, questions_per_shared_row));
  const std::vector<Index> open = without(assignment.own, labeled_rows(inputs.targets));
  Suggestions result;
  if (n_own > 0 && !open.empty()) result = suggest_rows(job, inputs, n_own, selection, open);
  shared.resize(std::min(std::ssize(shared), count - std::ssize(result.rows)));
  result.rows.insert(result.rows.begin(), shared.begin(), shared.end());
  result.provenance.insert(result.provenance.begin(), shared.size(), {Asked::random});
  if (!result.guesses.empty()) result.guesses.insert(result.guesses.begin(), shared.size(), "");
  return result;
}

std::string guess_text(Task task, std::span<const double> result, const Legend& legend) {
  return task == Task::regress ? rounded_text(result[0], 4) : kind_of(task).text(result, legend);
}

Index leading_group(const std::vector<Samples>& groups, const Model& model) {
  return std::min(group_position(groups, model.data().groups[0].input.columns),
                  std::ssize(groups) - 1);
}

std::vector<Index> first_rows_among(const Nodes& nodes, const std::vector<Index>& among) {
  std::vector<Index> rows(nodes.first_row.size(), -1);
  for (const Index row : std::views::reverse(among)) rows[nodes.node_of[row]] = row;
  return rows;
}

}  // namespace ulmus
