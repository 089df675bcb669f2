#include "auto/stack.hpp"

#include <cmath>
#include <memory>

#include "auto/tuning.hpp"
#include "features/views.hpp"

namespace ulmus {

Stack make_stack(const NodeGraph& graph, const std::vector<Index>& nodes,
                 const Matrix<double>& points, Index n_classes) {
  const double margin = std::log(n_classes + 1);
  Stack stack{.prior_deviation = tuning::weight_deviation * (tuning::laplace_weight * margin)};
  const auto add = [&](std::unique_ptr<Learner> learner, Evidence evidence, double prior_weight) {
    stack.learners.push_back(std::move(learner));
    stack.evidence.push_back(evidence);
    stack.prior_weights.push_back(prior_weight);
  };
  // These two stay first: see laplace_position, and the discriminant learns from the one before it.
  add(laplace_learner(graph, nodes, tuning::propagation), Evidence::graph,
      tuning::laplace_weight * margin);
  add(discriminant_learner(leading_columns(points), tuning::discriminant), Evidence::graph,
      tuning::discriminant_weight * margin);
  // The rest may come in any order.
  add(kernel_learner(points, tuning::kernel), Evidence::labeled_rows, 0);
  add(linear_learner(points, tuning::linear_ridge_share), Evidence::labeled_rows, 0);
  add(class_prior_learner(), Evidence::class_sizes, tuning::class_prior_weight);
  return stack;
}

double graph_share(const Stack& stack, std::span<const double> weights) {
  double on_graph = 0;
  double on_rows = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (stack.evidence[k] == Evidence::graph) on_graph += weights[k];
    if (stack.evidence[k] == Evidence::labeled_rows) on_rows += weights[k];
  }
  return on_graph > 0 ? on_graph / (on_graph + on_rows) : 0;
}

}  // namespace ulmus
