#include "methods/balancing.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"
#include "graph/diffusion.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// Adds to each class's scores the amount that gives it its share of the rows (Sinkhorn's scaling).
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

std::vector<std::int32_t> classes_of(const LabelGraph& graph, const Matrix<double>& scores) {
  std::vector<std::int32_t> classes = most_probable(scores);
  for (const Index node : labeled_rows(graph.given)) classes[node] = graph.given.indices[node];
  return classes;
}

// The share of the edges' weight that leaves a class.
struct Cut {
  double overall = 0;
  double per_class = 0;  // Averaged over the classes: the normalised cut.
};

Cut cut_of(const LabelGraph& graph, const Matrix<double>& scores) {
  const std::vector<std::int32_t> classes = classes_of(graph, scores);
  std::vector<double> leaving(scores.cols());
  std::vector<double> all(scores.cols(), 1e-300);
  for_each_entry(graph.weights, [&](auto i, auto j, double weight) {
    all[classes[i]] += weight;
    if (classes[i] != classes[j]) leaving[classes[i]] += weight;
  });
  Cut cut{sum(leaving) / sum(all)};
  for (Index k = 0; k < scores.cols(); ++k) {
    cut.per_class += leaving[k] / all[k] / static_cast<double>(scores.cols());
  }
  return cut;
}

struct Partition {
  Matrix<double> scores;
  Cut cut;
};

// Threshold dynamics (the MBO scheme): diffuse the winners, and pick them again.
class Sharpener {
 public:
  Sharpener(const Job& job, const LabelGraph& graph, const Matrix<double>& scores, double trust)
      : job_(job),
        graph_(graph),
        scores_(scores),
        walk_(random_walk(graph.weights)),
        // On a surface, about half the way from one label to the next.
        steps_(std::clamp<Index>(std::lround(std::sqrt(nodes_per_label(graph)) / 2), 1, 20)),
        hold_(ratio(2, steps_) + 1 - trust) {}

  // Empty `shares` leave the classes' sizes free.
  Partition run(std::span<const double> shares) const {
    constexpr Index rounds = 12;
    Progress progress(job_.context, "Sharpening", rounds);
    Matrix<double> current = scores_;
    for (Index round = 0;; ++round) {
      if (!shares.empty()) shift_to_shares(current, graph_.groups, shares);
      if (round == rounds) break;
      const std::vector<std::int32_t> classes = classes_of(graph_, current);
      Matrix<double> votes(current.rows(), current.cols());
      for (Index i = 0; i < votes.rows(); ++i) votes(i, classes[i]) = 8;
      // Long walks move whole regions; the last ones are short, to restore the borders' detail.
      const Index steps = std::min(steps_, 4 * (rounds - round));
      current = diffuse(job_.context, walk_, votes, steps, job_.options.precision);
      axpy<double>(hold_, scores_.flat(), current.flat());
      progress.advance();
    }
    const Cut cut = cut_of(graph_, current);
    return {std::move(current), cut};
  }

 private:
  const Job& job_;
  const LabelGraph& graph_;
  const Matrix<double>& scores_;
  SparseMatrix walk_;
  Index steps_;
  double hold_;  // The weight of the first scores in every round.
};

// Sharpening is sound only where it finds real gaps between the classes.
bool finds_gaps(Cut before, Cut after) {
  return after.per_class < 0.15 && after.per_class < 0.8 * before.per_class;
}

// Equal sizes that are wrong force a border through the middle of a class, which costs edges.
bool costs_little(Cut equal, Cut free) {
  return equal.per_class <= 1.1 * free.per_class && equal.overall <= 1.3 * free.overall;
}

std::optional<Partition> sharpen_to_prior(const Job& job, const Sharpener& sharpener, Cut before,
                                          std::span<const double> prior) {
  Partition known = sharpener.run(prior);
  if (!finds_gaps(before, known.cut)) return std::nullopt;
  job.note("The borders were moved to gaps in the graph.");
  return known;
}

std::optional<Partition> sharpen_freely(const Job& job, const Sharpener& sharpener, Cut before,
                                        Index n_classes) {
  Partition equal = sharpener.run(std::vector(n_classes, ratio(1, n_classes)));
  Partition free = sharpener.run({});
  if (costs_little(equal.cut, free.cut)) {
    job.note("The graph suits classes of equal size, so they were balanced; see --class-prior.");
    return equal;
  }
  if (!finds_gaps(before, free.cut)) return std::nullopt;
  job.note("The borders were moved to gaps in the graph, without balancing the classes.");
  return free;
}

}  // namespace

std::vector<double> prior_shares(const Options& options, const std::vector<std::string>& classes) {
  if (!options.class_prior) return {};
  std::vector<double> shares(classes.size(), options.class_prior->empty() ? 1 : 0);
  for (const auto& entry : *options.class_prior) {
    const std::string& name = entry.first;
    auto found = std::ranges::find(classes, name);
    if (found == classes.end()) {
      found = std::ranges::find_if(classes, [&](const std::string& other) {
        return folded(other) == folded(name) ||
               (parse_double(name) && parse_double(name) == parse_double(other));
      });
    }
    if (found == classes.end()) {
      fail<OptionError>("--class-prior names {}, but the labelled classes are {}", shown(name),
                        shown_list(classes));
    }
    shares[found - classes.begin()] = entry.second;
  }
  const double total = sum(shares);
  for (std::size_t k = 0; k < shares.size(); ++k) {
    if (shares[k] == 0) fail<OptionError>("--class-prior lacks the class {}", shown(classes[k]));
    shares[k] /= total;
  }
  return shares;
}

Matrix<double> balanced(const Job& job, const LabelGraph& graph, Matrix<double> scores,
                        double trust) {
  const std::vector<double> prior = prior_shares(job.options, graph.given.classes);
  if (!prior.empty()) {
    shift_to_shares(scores, graph.groups, prior);
    job.note("The classes were given the sizes of --class-prior.");
  }
  std::optional<Partition> sharp;
  // Labels that are any denser place the borders themselves.
  if (nodes_per_label(graph) >= 10) {
    const Sharpener sharpener(job, graph, scores, trust);
    const Cut before = cut_of(graph, scores);
    sharp = prior.empty() ? sharpen_freely(job, sharpener, before, scores.cols())
                          : sharpen_to_prior(job, sharpener, before, prior);
  }
  if (!sharp) {
    if (prior.empty()) job.note("The classes were neither balanced nor sharpened.");
    return scores;
  }
  // No held-out label has tested the new scores, so they claim only the confidence of the old.
  const double sharpness = sharpness_for_confidence(sharp->scores, mean_confidence(1, scores));
  for (double& score : sharp->scores.flat()) score *= sharpness;
  return std::move(sharp->scores);
}

}  // namespace ulmus
