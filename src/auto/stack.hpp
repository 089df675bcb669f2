// The list of learners that `auto` stacks.
#pragma once

#include <span>
#include <vector>

#include "graph/row_graph.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// What a learner's scores rest on.
enum class Evidence { graph, labeled_rows, class_sizes };

// The vectors run in parallel.
struct Stack {
  Learners learners{};
  std::vector<Evidence> evidence{};
  // The Gaussian prior of the stacking weights.
  std::vector<double> prior_weights{};
  double prior_deviation = 0;
};

// Laplace learning's place in the stack.
inline constexpr std::size_t laplace_position = 0;

// The learners for `nodes` of the graph, whose principal scores are `points`.
Stack make_stack(const NodeGraph& graph, const std::vector<Index>& nodes,
                 const Matrix<double>& points, Index n_classes);

// The share of `weights` on the graph's learners, beside those that see only the labelled rows.
double graph_share(const Stack& stack, std::span<const double> weights);

}  // namespace ulmus
