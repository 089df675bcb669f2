// Decides what sizes the classes should have, and whether MBO's result is kept.
#pragma once

#include <string>
#include <vector>

#include "graph/row_graph.hpp"

namespace ulmus {

// The shares that Options::class_prior gives, in the order of `classes`; empty if it is not set.
std::vector<double> prior_shares(const Options& options, const std::vector<std::string>& classes);

// Shifts the nodes' `logits` so that the classes get those shares, and returns the shift.
std::vector<double> shift_to_prior(const Job& job, Matrix<double>& logits, const Nodes& nodes,
                                   const Targets& given);

// Refines them by MBO, for the sizes in Options::class_prior. Without those it takes equal sizes
// only if both the logits and the graph bear them out. False if they stand. See Mbo for
// `graph_share`.
bool refine_classes(const Job& job, const NodeGraph& graph, const Targets& given,
                    double graph_share, Matrix<double>& logits);

}  // namespace ulmus
