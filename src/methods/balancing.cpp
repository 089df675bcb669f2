#include "methods/balancing.hpp"

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/labels.hpp"
#include "core/text.hpp"
#include "methods/sharpening.hpp"

namespace ulmus {
namespace {

// Sharpening is sound only where it finds real gaps between the classes.
bool finds_gaps(Cut cut) { return cut.over_chance < 0.15; }

// The share of the rows that are in excess of their class's equal part.
double imbalance(const LabelGraph& graph, const Matrix<double>& scores) {
  const std::vector<std::int32_t> classes = most_probable(scores);
  std::vector<double> excess(scores.cols(), -ratio(1, scores.cols()));
  for (const Index node : graph.groups.group_of) {
    excess[classes[node]] += ratio(1, std::ssize(graph.groups.group_of));
  }
  double total = 0;
  for (const double share : excess) total += std::max(share, 0.0);
  return total;
}

std::optional<Partition> sharpen_to_prior(const Job& job, const Sharpener& sharpener,
                                          std::span<const double> prior) {
  Partition known = sharpener.with_shares(prior);
  if (!finds_gaps(known.cut)) return std::nullopt;
  job.note("The borders were moved to gaps in the graph.");
  return known;
}

std::optional<Partition> sharpen_freely(const Job& job, const LabelGraph& graph,
                                        const Sharpener& sharpener) {
  const Index n_classes = graph.seeds.cols();
  Partition equal = sharpener.with_shares(std::vector(n_classes, ratio(1, n_classes)));
  const Cut held = equal.cut;
  equal = sharpener.released(equal);
  Partition free = sharpener.with_free_sizes();
  // Equal sizes that are wrong force a border through the middle of a class, which costs edges.
  // Free sizes can also save edges by losing a class, so sizes that stay when released count too.
  const bool stay = finds_gaps(equal.cut) && imbalance(graph, equal.scores) < 0.02;
  if (held.per_class <= 1.1 * free.cut.per_class &&
      (stay || held.overall <= 1.3 * free.cut.overall)) {
    job.note("The graph suits classes of equal size, so they were balanced; see --class-prior.");
    return equal;
  }
  if (!finds_gaps(free.cut)) return std::nullopt;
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
    sharp = prior.empty() ? sharpen_freely(job, graph, sharpener)
                          : sharpen_to_prior(job, sharpener, prior);
  }
  if (!sharp) {
    if (prior.empty()) job.note("The classes were neither balanced nor sharpened.");
    return scores;
  }
  // No held-out label has tested the new scores. Sharpening usually mends about a seventh of the
  // errors, so they claim that much less doubt than the old.
  const double doubt = (1 - mean_confidence(1, scores)) * 6 / 7;
  const double sharpness = inverse_temperature_for_confidence(sharp->scores, 1 - doubt);
  for (double& score : sharp->scores.flat()) score *= sharpness;
  return std::move(sharp->scores);
}

}  // namespace ulmus
