#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/terms/tree_grower.hpp"

namespace ulmus {

Term fit_forest(const Context& context, const LabeledRows& rows, const TreeShape& shape,
                Index n_trees, Random& random) {
  Term term{.bias = rows.mean()};
  const Index n_outputs = rows.targets.cols();
  Moments moments(rows.targets.rows(), n_outputs, true);
  for (Index i = 0; i < rows.targets.rows(); ++i) {
    for (Index k = 0; k < n_outputs; ++k)
      moments.set(i, k, rows.weights[i] * (rows.targets(i, k) - term.bias[k]), rows.weights[i]);
  }
  const BinnedInputs inputs(rows.inputs, shape.first_feature);
  const std::uint64_t seed = random.next();
  std::vector<Trees> grown(n_trees);
  Progress progress(context, "Growing trees", n_trees);
  parallel_each(n_trees, 1, [&](Index t) {
    Random of_tree(seed, Stream::terms, t);
    grown[t] = grow_tree(inputs, moments, shape, of_tree);
    progress.advance();
  });
  Trees& trees = term.body.emplace<Trees>();
  for (const Trees& tree : grown) append_trees(tree, ratio(1, n_trees), trees);
  inputs.unbin(trees);
  return term;
}

}  // namespace ulmus
