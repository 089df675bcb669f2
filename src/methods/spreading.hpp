// selm's `propagate`: labels spread over the graph, and a network fitted to the result.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

Outcome fit_by_spreading(const Job& job, LayerShape shape, const MappedRows& rows,
                         const Labels& labels, const SparseMatrix* graph);

}  // namespace ulmus
