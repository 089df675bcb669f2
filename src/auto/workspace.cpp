#include "auto/workspace.hpp"

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "features/views.hpp"

namespace ulmus {

Workspace::Workspace(const Job& job, const Samples& group, const NamedLabels& labels,
                     InputPlan plan, const SparseMatrix* given_graph)
    : named_values_(labels.names.empty() ? Matrix<double>()
                                         : values_with_names(group, labels.names)),
      samples_(labels.names.empty() ? group.values() : std::as_const(named_values_).view(),
               group.columns()),
      map_(plan.may_be_tabular
               ? fit_automatic_map(job, samples_, labels.targets.weights, plan.components)
               : fit_input_map(job, samples_, labels.targets.weights, plan.components)),
      rows_(samples_, map_),
      given_graph_(given_graph) {}

const NodeGraph& Workspace::graph(const Job& job, Index n_classes) const {
  const std::scoped_lock lock(mutex_);
  if (!graph_) graph_ = graph_of(job, all_indices(samples_.rows()), n_classes);
  return *graph_;
}

NodeGraph Workspace::graph_of(const Job& job, const std::vector<Index>& chosen,
                              Index n_classes) const {
  NodeGraph graph = node_graph(job, rows_, chosen, given_graph_, n_classes);
  graph.points = principal_scores(job, rows_, graph.nodes.first_row);
  return graph;
}

const Workspace& Workspaces::of(const Job& job, const Samples& group, const NamedLabels& labels,
                                InputPlan plan, const SparseMatrix* given_graph) {
  const std::vector<bool> used = transformed(group.columns(), is_used);
  const std::scoped_lock lock(mutex_);
  return built_
      .try_emplace({used, group_kind(group.columns()), labels.names, plan}, job, group, labels,
                   plan, given_graph)
      .first->second;
}

}  // namespace ulmus
