// Decides what sizes the classes should have, and whether MBO's result is kept.
#pragma once

#include <string>
#include <vector>

#include "graph/row_graph.hpp"

namespace ulmus {

// The shares that Options::class_prior gives, in the order of `classes`; empty if it is not set.
std::vector<double> prior_shares(const Options& options, const std::vector<std::string>& classes);

// Refines the nodes' `logits` by MBO, for the sizes in Options::class_prior. Without those it tries
// equal sizes, and keeps them only if the graph bears them out. See Mbo for `graph_share`.
Matrix<double> refine_classes(const Job& job, const NodeGraph& graph, const Targets& given,
                              Matrix<double> logits, double graph_share);

}  // namespace ulmus
