#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/terms/tree_grower.hpp"

namespace ulmus {
namespace {

// One row's moments, at its present `scores`. `odds` is room for as many numbers.
void set_moments(Loss loss, const LabeledRows& rows, Index row, std::span<const double> scores,
                 std::span<float> odds, Moments& moments) {
  const std::span<const double> targets = rows.targets.row(row);
  const double weight = rows.weights[row];
  const Index n = std::ssize(scores);
  if (loss == Loss::squared) {
    for (Index k = 0; k < n; ++k) moments.set(row, k, weight * (targets[k] - scores[k]), weight);
    return;
  }
  const double highest = std::ranges::max(scores);
  for (Index k = 0; k < n; ++k) odds[k] = std::exp(static_cast<float>(scores[k] - highest));
  const double total = sum(odds);
  for (Index k = 0; k < n; ++k) {
    const double probability = odds[k] / total;
    moments.set(row, k, weight * (targets[k] - probability),
                weight * probability * (1 - probability));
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
  for (Index i = 0; i < n; ++i) std::ranges::copy(start, scores.row(i).begin());
  // Two classes have one curvature, p (1 - p).
  Moments moments(n, n_outputs, loss == Loss::squared || n_outputs == 2);
  Trees tree;
  Progress progress(context, "Boosting trees", n_trees);
  for (Index t = 0; t < n_trees; ++t) {
    parallel_chunks(n, 4096, [&](Index first, Index count) {
      for (Index i = first; i < first + count && t > 0; ++i) {
        const std::span<const float> leaf = binned_leaf(tree, inputs, i);
        for (Index k = 0; k < n_outputs; ++k) scores(i, k) += learning_rate * leaf[k];
      }
      std::vector<float> odds(n_outputs);
      for (Index i = first; i < first + count; ++i)
        set_moments(loss, rows, i, scores.row(i), odds, moments);
    });
    tree = grow_tree(inputs, moments, shape, random);
    append_trees(tree, learning_rate, trees);
    progress.advance();
  }
  inputs.unbin(trees);
  return term;
}

}  // namespace ulmus
