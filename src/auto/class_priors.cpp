#include "auto/class_priors.hpp"

#include <optional>
#include <span>

#include "auto/mbo.hpp"
#include "auto/sinkhorn.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "trust/calibration.hpp"
#include "ulmus/model.hpp"

namespace ulmus {
namespace {

bool finds_gaps(Cut cut) { return cut.over_chance < tuning::gap_cut_share; }

// The share of the rows that are in excess of their class's equal part, over its greatest value.
double imbalance(const Nodes& nodes, const std::vector<std::int32_t>& classes, Index n_classes) {
  std::vector<double> excess(n_classes, -ratio(1, n_classes));
  for (const Index node : nodes.node_of) {
    excess[classes[node]] += ratio(1, std::ssize(nodes.node_of));
  }
  double total = 0;
  for (const double share : excess) total += std::max(share, 0.0);
  return total / (1 - ratio(1, n_classes));
}

// With free sizes, the cheapest cut is to shrink a class to the few rows around its labels.
bool collapses_a_class(const Matrix<double>& before, const std::vector<std::int32_t>& after) {
  std::vector<double> spare(before.cols());
  for (const std::int32_t k : most_probable(before)) spare[k] -= tuning::min_kept_share;
  for (const std::int32_t k : after) ++spare[k];
  return std::ranges::min(spare) < 0;
}

std::optional<Partition> with_known_sizes(const Job& job, const Mbo& mbo,
                                          std::span<const double> shares) {
  Partition known = mbo.with_shares(shares);
  if (!finds_gaps(known.cut)) return std::nullopt;
  job.detail("MBO refined the class boundaries, at those sizes.");
  return known;
}

std::optional<Partition> with_unknown_sizes(const Job& job, const Mbo& mbo, const Nodes& nodes,
                                            const Matrix<double>& logits) {
  const Index n_classes = logits.cols();
  Partition free = mbo.with_free_sizes();
  const bool collapses = collapses_a_class(logits, free.classes);
  if (imbalance(nodes, most_probable(logits), n_classes) < tuning::max_equal_imbalance) {
    const Partition equal = mbo.with_shares(std::vector(n_classes, ratio(1, n_classes)));
    if (equal.cut.normalized <= tuning::equal_normalized_cut_factor * free.cut.normalized &&
        (collapses || equal.cut.overall <= tuning::equal_cut_factor * free.cut.overall)) {
      job.detail("MBO refined the class boundaries, with classes of equal size.");
      job.note("The classes appear to be of equal size; {} sets others.", option("class_prior"));
      return mbo.relaxed(equal);
    }
  }
  if (!finds_gaps(free.cut) || collapses) return std::nullopt;
  job.detail("MBO refined the class boundaries, with no constraint on the class sizes.");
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
        return spelling_key(other) == spelling_key(name) ||
               (parse_double(name) && parse_double(name) == parse_double(other));
      });
    }
    if (found == classes.end()) {
      fail_option("{} names {}, but the labelled classes are {}", option("class_prior"),
                  shown(name), shown_list(classes));
    }
    shares[found - classes.begin()] = entry.second;
  }
  const double total = sum(shares);
  for (std::size_t k = 0; k < shares.size(); ++k) {
    refuse(shares[k] == 0, "{} lacks the class {}", option("class_prior"), shown(classes[k]));
    shares[k] /= total;
  }
  return shares;
}

std::vector<double> shift_to_prior(const Job& job, Matrix<double>& logits, const Nodes& nodes,
                                   const Targets& given) {
  job.note("The classes were given the sizes of {}.", option("class_prior"));
  return shift_to_shares(logits, Shortlist(logits.cols()), nodes,
                         prior_shares(job.options, given.classes().names));
}

bool refine_classes(const Job& job, const NodeGraph& graph, const Targets& given,
                    double graph_share, Matrix<double>& logits) {
  const std::vector<double> shares = prior_shares(job.options, given.classes().names);
  Matrix<double> refined;
  if (nodes_per_label(given) >= tuning::mbo_nodes_per_label) {
    const Mbo mbo(job, graph, given, logits, graph_share);
    std::optional<Partition> found = shares.empty()
                                         ? with_unknown_sizes(job, mbo, graph.nodes, logits)
                                         : with_known_sizes(job, mbo, shares);
    if (found) refined = mbo.all_scores(*std::move(found));
  }
  if (refined.empty()) {
    if (shares.empty()) job.detail("The stacked scores stand as they are, without MBO refinement.");
    return false;
  }
  const double error = tuning::mbo_error_share * (1 - mean_confidence(1, logits));
  scale_by(inverse_temperature_for_confidence(refined, 1 - error), refined.flat());
  logits = std::move(refined);
  return true;
}

}  // namespace ulmus
