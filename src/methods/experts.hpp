// Several simple ways to score each row's classes, which fail on different kinds of data.
#pragma once

#include "methods/label_graph.hpp"

namespace ulmus {

// For each expert, nodes x classes.
using Opinions = std::vector<Matrix<double>>;

namespace expert {
enum : std::size_t {
  graph,         // The labels spread over the graph: follows thin, curved classes.
  discriminant,  // Gaussian classes of one shape, fitted to that result: finds what tells them
                 // apart.
  kernel,        // Ridge regression on the labelled rows alone, with a Gaussian kernel,
  linear,        // and without one.
  frequency,     // The log of each class's share of the labels.
  count
};
}  // namespace expert

// The experts' weights, where held-out labels say nothing else.
std::vector<double> usual_trust(Index n_classes);

// `seeds` are the labels that the experts may see. They judge `nodes`, which include the labelled
// ones, and whose principal scores are `points`.
Opinions consult_experts(const Job& job, const LabelGraph& graph, const Matrix<double>& seeds,
                         std::span<const Index> nodes, const Matrix<double>& points);

}  // namespace ulmus
