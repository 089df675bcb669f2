// Decides what sizes the classes should have, and whether to sharpen their borders.
#pragma once

#include "methods/label_graph.hpp"

namespace ulmus {

// The class shares that --class-prior gives, in the order of `classes`; empty if it is not set.
std::vector<double> prior_shares(const Options& options, const std::vector<std::string>& classes);

// Revises the log-probabilities `scores` for the sizes in --class-prior. Without those it tries
// equal sizes, and keeps them only if the graph bears them out. `trust` is the graph's share of the
// say in the scores: the lower it is, the less they move.
Matrix<double> balanced(const Job& job, const LabelGraph& graph, Matrix<double> scores,
                        double trust);

}  // namespace ulmus
