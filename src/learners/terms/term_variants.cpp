#include "learners/terms/term_variants.hpp"

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

TermVariants::Layer layer_of(const Kernels& kernels) {
  const Matrix<double> centers = converted<double>(kernels.layer.centers.view());
  const std::vector<double> norms = transformed(
      all_indices(centers.rows()), [&](Index j) { return squared_norm<double>(centers.row(j)); });
  return {kernels.layer.scale, transposed<double>(centers.view()),
          [norms](double norm, std::span<double> row) { products_to_matern(norm, norms, row); },
          transposed<double>(kernels.output.view())};
}

TermVariants::Layer layer_of(const Network& network) {
  const HiddenLayer& layer = network.layer;
  return {std::vector<double>(layer.weights.rows(), 1), converted<double>(layer.weights.view()),
          [&layer](double norm, std::span<double> row) {
            for (double& product : row) product -= layer.gamma * norm;
            activate<double>(layer.activation, layer.bias, row);
          },
          transposed<double>(network.output.view())};
}

// Each of the next three adds one part of a term to every variant's row of `f`.

void add_variant_slopes(const Matrix<double>& slopes, std::span<const double> x,
                        std::span<const InputChanges> variants, Matrix<double>& f) {
  std::vector<double> of_row(f.cols());
  gemv(slopes, Op::transpose, x, of_row);
  for (Index v = 0; v < f.rows(); ++v) {
    axpy<double>(1, of_row, f.row(v));
    for (const auto [j, value] : variants[v]) axpy<double>(value - x[j], slopes.row(j), f.row(v));
  }
}

void add_variant_neurons(const TermVariants::Layer& layer, std::span<const double> x,
                         std::span<const InputChanges> variants, Matrix<double>& f) {
  std::vector<double> z(x.size());
  std::ranges::transform(x, layer.scale, z.begin(), std::multiplies());
  std::vector<double> products(layer.weights.cols());
  gemv(layer.weights, Op::transpose, z, products);
  const auto norm = squared_norm<double>(z);
  std::vector<double> hidden;
  for (Index v = 0; v < f.rows(); ++v) {
    hidden = products;
    double changed_norm = norm;
    for (const auto [j, value] : variants[v]) {
      const double scaled = value * layer.scale[j];
      axpy<double>(scaled - z[j], layer.weights.row(j), hidden);
      changed_norm += square(scaled) - square(z[j]);
    }
    layer.activate(changed_norm, hidden);
    for (Index k = 0; k < f.cols(); ++k) f(v, k) += dot<double>(hidden, layer.output.row(k));
  }
}

// A row on its way down a tree.
struct Walk {
  std::int32_t tree;
  std::int32_t node;
};

// Takes every walk to its leaf, and calls visit(walk, node) for each split on the way. They go a
// step at a time and without branches, so that no step waits for the memory of the one before.
template <class Visit>
void walk_to_leaves(const Trees& trees, std::span<const double> x, std::span<Walk> walks,
                    Visit visit) {
  while (!walks.empty()) {
    std::size_t n_left = 0;
    for (Walk& walk : walks) {
      const bool is_split = trees.nodes[walk.node].feature != TreeNode::leaf;
      std::swap(walk, walks[n_left]);
      n_left += is_split ? 1 : 0;
    }
    walks = walks.first(n_left);
    for (Walk& walk : walks) {
      const TreeNode node = trees.nodes[walk.node];
      visit(walk, node);
      walk.node = node.next + (x[node.feature] > node.threshold ? 1 : 0);
    }
  }
}

// A variant reaches the row's own leaf, unless a change crosses a split on the way there. It then
// walks on from the first such split.
void add_variant_leaves(const Trees& trees, std::span<const double> x,
                        std::span<const InputChanges> variants, Matrix<double>& f) {
  struct PassedSplit {
    Walk walk;
    float threshold;
  };
  const auto leaf_of = [&](Walk walk) { return trees.leaves.row(trees.nodes[walk.node].next); };
  std::vector<Walk> walks(trees.roots.size());
  for (std::int32_t tree = 0; tree < std::ssize(walks); ++tree)
    walks[tree] = {tree, trees.roots[tree]};
  std::vector<std::vector<PassedSplit>> passed(x.size());
  walk_to_leaves(trees, x, walks, [&](Walk walk, TreeNode node) {
    passed[node.feature].push_back({walk, node.threshold});
  });
  std::vector<std::span<const float>> leaves(walks.size());
  std::vector<double> total(f.cols());
  for (const Walk walk : walks) {
    leaves[walk.tree] = leaf_of(walk);
    for (Index k = 0; k < f.cols(); ++k) total[k] += leaves[walk.tree][k];
  }

  constexpr std::int32_t uncrossed = std::numeric_limits<std::int32_t>::max();
  std::vector<std::int32_t> first_crossed(leaves.size());
  std::vector<double> changed(x.begin(), x.end());
  for (Index v = 0; v < f.rows(); ++v) {
    std::ranges::fill(first_crossed, uncrossed);
    for (const auto [j, value] : variants[v]) {
      changed[j] = value;
      for (const auto [walk, threshold] : passed[j]) {
        const bool crosses = (value > threshold) != (x[j] > threshold);
        std::int32_t& first = first_crossed[walk.tree];
        first = std::min(first, crosses ? walk.node : uncrossed);
      }
    }
    std::size_t n_crossed = 0;
    for (std::int32_t tree = 0; tree < std::ssize(first_crossed); ++tree) {
      walks[n_crossed] = {tree, first_crossed[tree]};
      n_crossed += first_crossed[tree] != uncrossed ? 1 : 0;
    }
    const std::span<Walk> crossed = std::span(walks).first(n_crossed);
    walk_to_leaves(trees, changed, crossed, [](Walk /*walk*/, TreeNode /*split*/) {});
    for (Index k = 0; k < f.cols(); ++k) {
      double sum = total[k];
      for (const Walk walk : crossed) sum += double{leaf_of(walk)[k]} - leaves[walk.tree][k];
      f(v, k) += sum;
    }
    for (const Entry change : variants[v]) changed[change.column] = x[change.column];
  }
}

}  // namespace

TermVariants::TermVariants(std::span<const Term> terms) : terms_(terms) {
  for (const Term& term : terms) {
    layers_.push_back(match(
        term.body, [](const Kernels& kernels) { return layer_of(kernels); },
        [](const Network& network) { return layer_of(network); },
        [](const auto& /*no_neurons*/) { return Layer(); }));
  }
}

Matrix<double> TermVariants::outputs(std::span<const double> row,
                                     std::span<const InputChanges> variants) const {
  Matrix<double> sums(std::ssize(variants), std::ssize(terms_[0].bias));
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    const Term& term = terms_[t];
    Matrix<double> f(sums.rows(), sums.cols());
    if (!term.slopes.empty()) add_variant_slopes(term.slopes, row, variants, f);
    if (!layers_[t].weights.empty()) add_variant_neurons(layers_[t], row, variants, f);
    if (const auto* trees = std::get_if<Trees>(&term.body))
      add_variant_leaves(*trees, row, variants, f);
    if (const auto* network = std::get_if<Network>(&term.body)) {
      for (Index v = 0; v < f.rows(); ++v) axpy<double>(1, network->output_bias, f.row(v));
    }
    add_finished(term, f, sums);
  }
  return sums;
}

}  // namespace ulmus
