// The semi-supervised ELM's `propagate` formulation: Laplace learning on the graph, and then an ELM
// fitted to every row's result.
#pragma once

#include "features/input_map.hpp"
#include "learners/learner.hpp"

namespace ulmus {

Trained fit_propagated_elm(const Job& job, const MappedRows& rows, const Targets& targets,
                           const SparseMatrix* given);

}  // namespace ulmus
