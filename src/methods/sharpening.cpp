#include "methods/sharpening.hpp"

#include <map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "core/sparse.hpp"
#include "graph/propagation/bisection.hpp"
#include "graph/propagation/diffusion.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index full_rounds = 12;

std::vector<std::int32_t> classes_of(const LabelGraph& graph, const Matrix<double>& scores) {
  std::vector<std::int32_t> classes = most_probable(scores);
  for (const Index node : labeled_rows(graph.given)) classes[node] = graph.given.indices[node];
  return classes;
}

Matrix<double> votes_for(const std::vector<std::int32_t>& classes, Index n_classes) {
  Matrix<double> votes(std::ssize(classes), n_classes);
  for (Index i = 0; i < votes.rows(); ++i) votes(i, classes[i]) = 8;
  return votes;
}

Cut cut_of(const LabelGraph& graph, const Matrix<double>& scores) {
  const std::vector<std::int32_t> classes = classes_of(graph, scores);
  std::vector<double> leaving(scores.cols());
  std::vector<double> all(scores.cols(), 1e-300);
  for_each_entry(graph.weights, [&](auto i, auto j, double weight) {
    all[classes[i]] += weight;
    if (classes[i] != classes[j]) leaving[classes[i]] += weight;
  });
  const double total = sum(all);
  Cut cut{sum(leaving) / total};
  double by_chance = 0;
  for (Index k = 0; k < scores.cols(); ++k) {
    cut.per_class += leaving[k] / all[k] / static_cast<double>(scores.cols());
    by_chance += all[k] / total * (1 - all[k] / total);
  }
  cut.over_chance = by_chance > 0 ? cut.overall / by_chance : 1;
  return cut;
}

using ClassPair = std::pair<std::int32_t, std::int32_t>;

// The pairs of classes with the most weight between them.
std::vector<ClassPair> closest_pairs(const SparseMatrix& weights,
                                     const std::vector<std::int32_t>& classes, Index count) {
  std::map<ClassPair, double> between;
  for_each_entry(weights, [&](auto i, auto j, double weight) {
    if (classes[i] < classes[j]) between[{classes[i], classes[j]}] += weight;
  });
  std::vector<ClassPair> pairs;
  pairs.reserve(between.size());
  for (const auto& entry : between) pairs.push_back(entry.first);
  std::ranges::stable_sort(pairs, std::greater(), [&](ClassPair pair) { return between[pair]; });
  pairs.resize(std::min(count, std::ssize(pairs)));
  return pairs;
}

}  // namespace

void shift_to_shares(Matrix<double>& scores, const RowGroups& groups,
                     std::span<const double> shares) {
  constexpr double sharpness = 2;
  // Evenly spaced nodes stand for all; more would hardly change the amounts.
  const Index spacing = scores.rows() / 20'000 + 1;
  std::vector<Index> nodes;
  for (Index node = 0; node < scores.rows(); node += spacing) nodes.push_back(node);
  Matrix<double> odds = take(scores, nodes);
  softmax_rows(sharpness, odds);
  for (double& value : odds.flat()) value += 1e-30;
  std::vector<double> masses(scores.rows());
  for (const Index node : groups.group_of)
    masses[node] += ratio(spacing, std::ssize(groups.group_of));
  masses = take(masses, nodes);
  std::vector<double> factors(shares.size(), 1);
  std::vector<double> totals(odds.rows());
  std::vector<double> sizes(shares.size());
  for (int iteration = 0; iteration < 50; ++iteration) {
    gemv(odds, Op::plain, factors, totals);
    for (Index i = 0; i < odds.rows(); ++i) totals[i] = masses[i] / totals[i];
    gemv(odds, Op::transpose, totals, sizes);
    for (std::size_t k = 0; k < shares.size(); ++k) factors[k] = shares[k] / sizes[k];
  }
  for (double& factor : factors) factor = std::log(factor);
  for (Index i = 0; i < scores.rows(); ++i) axpy<double>(1 / sharpness, factors, scores.row(i));
}

double nodes_per_label(const LabelGraph& graph) {
  return ratio(graph.given.rows(), std::ssize(labeled_rows(graph.given)));
}

Sharpener::Sharpener(const Job& job, const LabelGraph& graph, const Matrix<double>& scores,
                     double trust)
    : job_(job),
      graph_(graph),
      scores_(scores),
      walk_(random_walk(graph.weights)),
      // On a surface, about half the way from one label to the next.
      steps_(std::clamp<Index>(std::lround(std::sqrt(nodes_per_label(graph)) / 2), 1, 20)),
      hold_(ratio(2, steps_) + 1 - trust) {}

Partition Sharpener::with_shares(std::span<const double> shares) const {
  Partition first = run(scores_, shares, full_rounds);
  // Small moves cannot turn a border that runs across two classes instead of between them.
  std::vector<std::int32_t> classes = most_probable(first.scores);
  bool changed = false;
  for (const auto& [a, b] : closest_pairs(graph_.weights, classes, (scores_.cols() + 1) / 2)) {
    if (shares[a] == shares[b] && recut_pair(a, b, classes)) changed = true;
  }
  if (!changed) return first;
  return run(votes_for(classes, scores_.cols()), shares, full_rounds / 2);
}

Partition Sharpener::with_free_sizes() const { return run(scores_, {}, full_rounds); }

Partition Sharpener::released(const Partition& held) const { return run(held.scores, {}, 2); }

// Empty `shares` leave the classes' sizes free.
Partition Sharpener::run(Matrix<double> current, std::span<const double> shares,
                         Index rounds) const {
  Progress progress(job_.context, "Sharpening", rounds);
  for (Index round = 0;; ++round) {
    if (!shares.empty()) shift_to_shares(current, graph_.groups, shares);
    if (round == rounds) break;
    const Matrix<double> votes = votes_for(classes_of(graph_, current), current.cols());
    // Long walks move whole regions; the last ones are short, to restore the borders' detail.
    const Index steps = std::min(steps_, 4 * (rounds - round));
    current = diffuse(job_.context, walk_, votes, steps, job_.options.precision);
    axpy<double>(hold_, scores_.flat(), current.flat());
    progress.advance();
  }
  const Cut cut = cut_of(graph_, current);
  return {std::move(current), cut};
}

// Halves two classes afresh, if that cuts clearly less and puts no more labels on the wrong side.
bool Sharpener::recut_pair(std::int32_t a, std::int32_t b,
                           std::vector<std::int32_t>& classes) const {
  const auto side_of = [&](std::int32_t label) {
    return (label == a ? 1 : 0) - (label == b ? 1 : 0);
  };
  std::vector<Index> nodes = all_indices(std::ssize(classes));
  std::erase_if(nodes, [&](Index node) { return side_of(classes[node]) == 0; });
  const Index n = std::ssize(nodes);
  const SparseMatrix weights = submatrix(graph_.weights, nodes);
  Matrix<double> present(n, 1);
  for (Index i = 0; i < n; ++i) present(i, 0) = side_of(classes[nodes[i]]);
  // The labels that a column gets right, less those it gets wrong.
  const auto support = [&](const Matrix<double>& sides, Index k) {
    double total = 0;
    for (Index i = 0; i < n; ++i) total += sides(i, k) * side_of(graph_.given.indices[nodes[i]]);
    return total;
  };
  const double least_support = std::max(support(present, 0), 1.0);

  Random random(job_.options.seed, Stream::bisections);
  const Matrix<double> sides = random_bisections(job_.context, weights, steps_, random);
  std::vector<double> cuts = cut_weights(weights, sides);
  for (Index k = 0; k < sides.cols(); ++k) {
    if (std::abs(support(sides, k)) < least_support) cuts[k] = infinity;
  }
  const Index best = std::ranges::min_element(cuts) - cuts.begin();
  if (cuts[best] >= 0.85 * cut_weights(weights, present)[0]) return false;
  const double direction = support(sides, best);
  for (Index i = 0; i < n; ++i) classes[nodes[i]] = direction * sides(i, best) > 0 ? a : b;
  return true;
}

}  // namespace ulmus
