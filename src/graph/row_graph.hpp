// The graph that the options ask for, over the rows or over the distinct ones.
#pragma once

#include "core/job.hpp"
#include "core/targets.hpp"
#include "features/input_map.hpp"
#include "features/nodes.hpp"

namespace ulmus {

// Throws unless `given` is absent, or a graph over the rows that these options can use.
void check_graph(const SparseMatrix* given, const Options& options, Index n_rows);

// Weights between all rows: `given` if there is one, symmetric unless the options say raw.
SparseMatrix graph_weights(const Job& job, const MappedRows& rows, const SparseMatrix* given);

// A graph in which identical rows are one node. Left apart, copies would be each other's only
// neighbours. It depends on no label.
struct NodeGraph {
  Nodes nodes{};
  SparseMatrix weights{};   // Symmetric.
  Matrix<double> points{};  // Each node's centred principal scores, where learners need them.
};

// Builds it over the `chosen` rows, to which `nodes.node_of` then refers; a `given` graph needs
// them all. Refuses at once if the memory would not hold the scores of `n_classes` on it.
NodeGraph node_graph(const Job& job, const MappedRows& rows, const std::vector<Index>& chosen,
                     const SparseMatrix* given, Index n_classes);

// The rows' labels as those of their nodes. A node's soft label is the mean of its rows' labels,
// each times its weight over the mean label's, and its class is the heaviest. Its values or tags
// are their weighted mean. Its weight is their total, over the median label's. Its provenance is
// that of its last label.
Targets node_targets(const Nodes& nodes, const Targets& targets, ClassWeight scheme);

}  // namespace ulmus
