#include "auto/workspaces.hpp"

#include "core/arrays.hpp"
#include "core/content.hpp"

namespace ulmus {

const Workspace& Workspaces::of(const Job& job, const Samples& group, const Targets& targets,
                                const SparseMatrix* graph) {
  Key key;
  for (const Column& column : group.columns()) key.first.push_back(is_used(column));
  const ClassTargets& classes = targets.classes();
  for (const std::int32_t k : std::span(classes.indices).last(targets.n_names))
    key.second.push_back(classes.names[k]);

  const std::scoped_lock lock(mutex_);
  auto& [values, samples, workspace] = kept_[key];
  if (workspace) return *workspace;
  Samples::Values view = group.values();
  if (targets.n_names > 0) {
    values = converted<double>(std::get<MatrixView<const double>>(view));
    view = std::as_const(values).view();
  }
  return workspace.emplace(job, samples.emplace(view, group.columns()), targets.weights, graph,
                           targets.n_outputs());
}

}  // namespace ulmus
