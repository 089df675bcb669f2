#include "auto/workspace.hpp"

#include "features/views.hpp"

namespace ulmus {

Workspace::Workspace(const Job& job, const Samples& samples, std::span<const double> weights,
                     const SparseMatrix* given, Index n_classes)
    : map_(fit_automatic_map(job, samples, weights, kept_components)),
      rows_(samples, map_),
      graph_(node_graph(job, rows_, given, n_classes)),
      points_(principal_scores(job, rows_, graph_.nodes.first_row)) {}

}  // namespace ulmus
