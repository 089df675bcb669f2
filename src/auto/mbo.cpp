#include "auto/mbo.hpp"

#include <cmath>
#include <map>

#include "auto/sinkhorn.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/sparse.hpp"
#include "graph/propagation/bisection.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

Cut cut_of(const SparseMatrix& weights, const std::vector<std::int32_t>& classes, Index n_classes) {
  std::vector<double> leaving(n_classes);
  std::vector<double> all(n_classes, 1e-300);  // A class may be empty.
  for_each_entry(weights, [&](auto i, auto j, double weight) {
    all[classes[i]] += weight;
    if (classes[i] != classes[j]) leaving[classes[i]] += weight;
  });
  const double total = sum(all);
  Cut cut{sum(leaving) / total};
  double by_chance = 0;
  for (Index k = 0; k < n_classes; ++k) {
    cut.normalized += leaving[k] / all[k] / static_cast<double>(n_classes);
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
  std::vector<std::pair<ClassPair, double>> ranked(between.begin(), between.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<ClassPair, double>::second);
  ranked.resize(std::min(count, std::ssize(ranked)));
  return transformed(ranked, &std::pair<ClassPair, double>::first);
}

}  // namespace

double nodes_per_label(const Targets& given) {
  return ratio(given.rows(), std::ssize(labeled_rows(given)));
}

Mbo::Mbo(const Job& job, const NodeGraph& graph, const Targets& given, const Matrix<double>& scores,
         double graph_share)
    : job_(job),
      graph_(graph),
      given_(given),
      scores_(scores),
      shortlist_(scores, given.classes().indices),
      listed_(shortlist_.listed(scores)),
      walk_(graph.weights, job.options.precision),
      is_rough_(is_large_product(graph.weights, listed_.cols())),
      steps_(
          std::clamp<Index>(std::lround(tuning::mbo_step_share * std::sqrt(nodes_per_label(given))),
                            1, tuning::max_diffusion_steps)),
      fidelity_(tuning::mbo_fidelity / static_cast<double>(steps_) + 1 - graph_share) {}

Partition Mbo::with_shares(std::span<const double> shares) const {
  Partition first = run(listed_, shares, tuning::mbo_rounds);
  // MBO finds a local minimum, in which two classes may each hold half of the other.
  std::vector<std::int32_t> classes = first.classes;
  bool changed = false;
  const Index n_pairs = divided_up(scores_.cols(), tuning::classes_per_bisection);
  for (const auto& [a, b] : closest_pairs(graph_.weights, classes, n_pairs)) {
    if (shares[a] == shares[b] && bisect_pair(a, b, classes)) changed = true;
  }
  if (!changed) return first;
  return run(shortlist_.indicators(classes, tuning::mbo_indicator), shares,
             tuning::mbo_rounds_after_bisection);
}

Partition Mbo::with_free_sizes() const { return run(listed_, {}, tuning::mbo_rounds); }

Partition Mbo::relaxed(const Partition& constrained) const {
  return run(constrained.scores, {}, tuning::mbo_rounds_when_relaxed);
}

Matrix<double> Mbo::all_scores(Partition partition) const {
  return shortlist_.completed(std::move(partition.scores), scores_, fidelity_);
}

Matrix<double> Mbo::diffused(const std::vector<std::int32_t>& classes, Index steps) const {
  Matrix<double> values = shortlist_.indicators(classes, tuning::mbo_indicator);
  if (shortlist_.has_all()) return walk_.diffuse(job_.context, values, steps, is_rough_);
  for (Index step = 0; step < steps; ++step) values = shortlist_.averaged(graph_.weights, values);
  return values;
}

// Empty `shares` leave the classes' sizes free.
Partition Mbo::run(Matrix<double> current, std::span<const double> shares, Index rounds) const {
  Progress progress(job_.context, "Refining by MBO", rounds);
  const auto with_labels = [&](std::vector<std::int32_t> classes) {
    for (const Index node : labeled_rows(given_)) classes[node] = given_.classes().indices[node];
    return classes;
  };
  if (!shares.empty()) shift_to_shares(current, shortlist_, graph_.nodes, shares);
  std::vector<std::int32_t> best = shortlist_.best_classes(current);
  Index settled_steps = 0;  // Another round of this many steps would change nothing much.
  for (Index round = 0; round < rounds; ++round, progress.advance()) {
    const Index steps = std::min(steps_, tuning::mbo_steps_per_round_left * (rounds - round));
    if (steps == settled_steps) continue;
    current = diffused(with_labels(best), steps);
    axpy<double>(fidelity_, listed_.flat(), current.flat());
    if (!shares.empty()) shift_to_shares(current, shortlist_, graph_.nodes, shares);
    const std::vector<std::int32_t> before = std::exchange(best, shortlist_.best_classes(current));
    if (count_differences(before, best) <= current.rows() / tuning::settled_nodes_per_change)
      settled_steps = steps;
  }
  const Cut cut = cut_of(graph_.weights, with_labels(best), scores_.cols());
  return {std::move(current), std::move(best), cut};
}

// Bisects two classes afresh, if that cuts clearly less and puts no more labels on the wrong side.
bool Mbo::bisect_pair(std::int32_t a, std::int32_t b, std::vector<std::int32_t>& classes) const {
  const auto side_of = [&](std::int32_t label) {
    return (label == a ? 1 : 0) - (label == b ? 1 : 0);
  };
  const std::vector<Index> nodes =
      indices_where(std::ssize(classes), [&](Index node) { return side_of(classes[node]) != 0; });
  const Index n = std::ssize(nodes);
  const SparseMatrix weights = submatrix(graph_.weights, nodes);
  Matrix<double> present(n, 1);
  for (Index i = 0; i < n; ++i) present(i, 0) = side_of(classes[nodes[i]]);
  // The labels that a column gets right, less those it gets wrong.
  const auto support = [&](const Matrix<double>& sides, Index k) {
    double total = 0;
    for (Index i = 0; i < n; ++i)
      total += sides(i, k) * side_of(given_.classes().indices[nodes[i]]);
    return total;
  };
  const double min_support = std::max(support(present, 0), 1.0);

  Random random(job_.options.seed, Stream::bisections);
  const Matrix<double> sides = random_bisections(job_.context, weights, steps_, is_rough_, random);
  std::vector<double> cuts = cut_weights(weights, sides);
  for (Index k = 0; k < sides.cols(); ++k) {
    if (std::abs(support(sides, k)) < min_support) cuts[k] = infinity;
  }
  const Index best = std::ranges::min_element(cuts) - cuts.begin();
  if (cuts[best] >= tuning::bisection_cut_share * cut_weights(weights, present)[0]) return false;
  const double direction = support(sides, best);
  for (Index i = 0; i < n; ++i) classes[nodes[i]] = direction * sides(i, best) > 0 ? a : b;
  return true;
}

}  // namespace ulmus
