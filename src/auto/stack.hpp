// The list of learners that `auto` stacks for classes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "auto/stages.hpp"
#include "auto/term_learners.hpp"
#include "graph/row_graph.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// What a learner's scores rest on.
enum class Evidence { graph, labeled_rows, class_sizes };

struct Stack {
  Learners learners{};                       // They score the workspace's nodes.
  std::vector<TermLearner> term_learners{};  // Their terms score any row.
  // For both in turn, with the Gaussian prior of the stacking weights.
  std::vector<std::string> names{};
  std::vector<Evidence> evidence{};
  std::vector<double> prior_weights{};
  double prior_deviation = 0;
  // That of a factor, of at least 1, on all but the class sizes' prior means.
  double factor_deviation = 0;
};

// Laplace learning's place in a stack that has a graph.
inline constexpr std::size_t laplace_position = 0;

// Some nodes of a graph, and their principal scores. They must outlive a stack.
struct GraphNodes {
  const NodeGraph& graph;
  const std::vector<Index>& nodes;
  const Matrix<double>& points;
};

// The graph's share of a table's prior weights. The other learners need several labels in every
// class, so it falls with their harmonic mean.
double prior_graph_share(const Targets& given);

// The learners for the labels `given` on rows of this `map`. Only a table's may lack the `graph`.
Stack make_stack(const InputMap& map, const GraphNodes* graph, const Targets& given,
                 const Omitted& omitted);

double weight_on(Evidence evidence, const Stack& stack, std::span<const double> weights);

// The share of `weights` on the graph's learners, beside those that see only the labelled rows.
double graph_share(const Stack& stack, std::span<const double> weights);

}  // namespace ulmus
