#include <cmath>

#include "core/execution.hpp"
#include "learners/terms/tree_grower.hpp"

namespace ulmus {
namespace {

// One row's moments for grow_tree(), at its present `scores`.
void set_moments(Loss loss, std::span<const double> scores, std::span<const double> targets,
                 double weight, std::span<float> moments) {
  const std::size_t n = scores.size();
  if (loss == Loss::squared) {
    for (std::size_t k = 0; k < n; ++k) {
      moments[k] = static_cast<float>(weight * (targets[k] - scores[k]));
      moments[n + k] = static_cast<float>(weight);
    }
    return;
  }
  const double highest = std::ranges::max(scores);
  double total = 0;
  for (std::size_t k = 0; k < n; ++k) {
    moments[k] = std::exp(static_cast<float>(scores[k] - highest));
    total += moments[k];
  }
  for (std::size_t k = 0; k < n; ++k) {
    const double probability = moments[k] / total;
    moments[k] = static_cast<float>(weight * (targets[k] - probability));
    moments[n + k] = static_cast<float>(weight * probability * (1 - probability));
  }
}

}  // namespace

Term fit_boosting(const Context& context, const LabeledRows& rows, Loss loss,
                  const TreeShape& shape, Index n_trees, double learning_rate, Random& random) {
  const Index n = rows.targets.rows();
  const Index n_outputs = rows.targets.cols();
  const std::vector<double> start = loss == Loss::squared ? rows.mean() : share_logits(rows.mean());
  Term term{.bias = loss == Loss::squared ? start : std::vector<double>(n_outputs)};
  Trees& trees = term.body.emplace<Trees>();
  const BinnedInputs inputs(rows.inputs, shape.first_feature);
  Matrix<double> scores(n, n_outputs);
  Matrix<float> moments(n, 2 * n_outputs);
  for (Index i = 0; i < n; ++i) {
    std::ranges::copy(start, scores.row(i).begin());
    set_moments(loss, start, rows.targets.row(i), rows.weights[i], moments.row(i));
  }
  Progress progress(context, "Boosting trees", n_trees);
  for (Index t = 0; t < n_trees; ++t) {
    const Trees tree = grow_tree(inputs, moments, shape, random);
    append_trees(tree, learning_rate, trees);
    parallel_each(n, 4096, [&](Index i) {
      const std::span<const float> leaf = binned_leaf(tree, inputs, i);
      for (Index k = 0; k < n_outputs; ++k) scores(i, k) += learning_rate * leaf[k];
      set_moments(loss, scores.row(i), rows.targets.row(i), rows.weights[i], moments.row(i));
    });
    progress.advance();
  }
  inputs.unbin(trees);
  return term;
}

}  // namespace ulmus
