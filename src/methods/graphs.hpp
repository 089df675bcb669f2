// The graph that the options ask for.
#pragma once

#include "features/duplicates.hpp"
#include "methods/job.hpp"

namespace ulmus {

// The groups of identical rows. Many are numbered so that near ones are close, and a walk on their
// graph stays in the cache.
RowGroups distinct_rows(const MappedRows& rows);

// Weights between all rows: `given` if there is one, symmetric unless the options say raw.
SparseMatrix graph_weights(const Job& job, const MappedRows& rows, const SparseMatrix* given);

// Symmetric weights between the groups of identical rows. Left apart, copies would be each other's
// only neighbours.
SparseMatrix group_weights(const Job& job, const MappedRows& rows, const RowGroups& groups,
                           const SparseMatrix* given);

// The reverse: each group's edges go to its first row, and its other rows are joined to that.
SparseMatrix ungrouped(const SparseMatrix& weights, const RowGroups& groups);

}  // namespace ulmus
