#include "fit/fairness.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "model/outliers.hpp"
#include "trust/assessment.hpp"
#include "trust/entities.hpp"

namespace ulmus {
namespace {

// Wider rows are not compared: their landmarks would outweigh the model.
constexpr Index max_compared_width = 4096;
// These bound the time of the comparisons.
constexpr Index max_compared_labels = 1000;
constexpr Index max_judged_rows = 5000;
constexpr Index max_matched_pairs = 5'000'000;
constexpr Index min_matched_rows = 200;
constexpr Index max_matched_rows = 2000;
constexpr Index max_clumped_labels = 50'000;
constexpr Index max_clumped_cells = 10'000'000;
// And these the numbers in a model's landmarks. A model of texts or images is larger anyway.
constexpr Index max_landmark_cells = 128'000;
constexpr Index max_content_landmark_cells = 512'000;
// A coordinate that follows the labels' order this closely only tells the time.
constexpr double min_time_correlation = 0.9;

bool can_compare(const MappedRows& rows) {
  return compared_rows(rows).cols() <= max_compared_width;
}

// Only tabular data makes several coordinates of one column that do not lie side by side.
std::vector<Index> compared_sources(const MappedRows& rows) {
  const std::optional<TabularMap>& tabular = rows.map().tabular;
  return tabular ? tabular->sources() : all_indices(compared_rows(rows).cols());
}

// Labels that are held out by their order speak for later rows, so the time itself does not count.
std::vector<double> timeless_factors(const MappedRows& rows, const Targets& targets,
                                     const std::vector<Index>& labels) {
  std::vector<double> factors(compared_rows(rows).cols(), 1);
  if (!has_order(targets)) return factors;
  std::vector<double> times =
      transformed(labels, [&](Index row) { return targets.provenance[row].time.value_or(0); });
  Matrix<double> columns = transposed<double>(compared_points(rows, labels).view());
  const auto standardize = [](std::span<double> values) {
    center(values);
    normalize(values);
  };
  standardize(times);
  for (Index j = 0; j < columns.rows(); ++j) {
    standardize(columns.row(j));
    if (std::abs(dot<double>(columns.row(j), times)) > min_time_correlation) factors[j] = 0;
  }
  return factors;
}

// All but the points. Each entity counts once. Where each class has as many labels, those of a
// large class stand for more rows, which they cover all the same.
CoverageSample weighed_labels(const Targets& targets, const std::vector<Index>& labels,
                              std::span<const double> means) {
  // One long chain, such as a period, has no other entity to be compared with.
  const bool has_few = count_independent(targets, labels) < min_independent_labels;
  CoverageSample sample{.weights = std::vector<double>(labels.size())};
  sample.entities =
      transformed(labels, [&](Index row) { return has_few ? row : entity_of(targets, row); });
  const std::vector<Index> fair = fair_positions(targets, labels);
  std::map<Index, double> sizes;
  for (const Index i : fair) ++sizes[sample.entities[i]];
  sample.n_entities = std::ssize(sizes);
  const bool is_by_class = !means.empty() && are_by_class(targets);
  for (const Index i : fair) {
    sample.weights[i] = targets.provenance_of(labels[i]).weight / sizes[sample.entities[i]];
    if (is_by_class) sample.weights[i] *= means[targets.classes().indices[labels[i]]] + 1e-9;
  }
  return sample;
}

}  // namespace

bool may_find_entities(const Targets& targets) {
  if (has_order(targets)) return false;
  return targets.rows() <= max_clumped_labels || !rows_to_label(teaching_labels(targets)).empty();
}

void find_entities(GroupRows groups, Targets& targets) {
  const Targets teaching = teaching_labels(targets);
  // A row that was drawn at random is a fair test of the others, whatever it is close to.
  std::vector<Index> labels = labeled_rows(teaching);
  const auto is_alone = [&](Index row) { return targets.provenance_of(row).entity < 0; };
  std::erase_if(labels, [&](Index row) {
    return is_alone(row) && targets.provenance_of(row).asked == Asked::random;
  });
  const Index n_others =
      std::clamp(max_matched_pairs / (std::ssize(labels) + 1), min_matched_rows, max_matched_rows);
  const std::vector<Index> others =
      Random(0, Stream::coverage).sample(rows_to_label(teaching), n_others);
  if (std::ranges::none_of(labels, is_alone) || !may_find_entities(targets)) return;

  Entities entities(std::ssize(labels));
  std::map<Index, Index> first_of_given;
  for (Index i = 0; i < std::ssize(labels); ++i)
    entities.join(i, first_of_given.try_emplace(entity_of(targets, labels[i]), i).first->second);
  const std::vector<Index> before = entities.firsts();
  for (const MappedRows* rows : groups) {
    if (!can_compare(*rows)) continue;
    if (!others.empty()) {
      join_close_labels(compared_points(*rows, labels), compared_points(*rows, others), entities);
    } else if (std::ssize(labels) * compared_rows(*rows).cols() <= max_clumped_cells) {
      // With fewer clumps, they may be the classes themselves.
      const Index min_entities = min_independent_labels * std::max<Index>(targets.n_outputs(), 2);
      join_clumps(compared_points(*rows, labels), compared_sources(*rows), min_entities, entities);
    }
  }
  const std::vector<Index> firsts = entities.firsts();
  if (firsts == before) return;
  targets.provenance.resize(targets.rows());
  for (std::size_t i = 0; i < labels.size(); ++i) targets.provenance[labels[i]].entity = firsts[i];
}

void describe_entities(const Targets& targets, Summary& summary) {
  if (has_order(targets)) note(summary, "Each held-out label is predicted from earlier ones.");
  if (!has_entities(targets)) return;
  const std::vector<Index> labels = labeled_rows(targets);
  const Index n_entities = std::ssize(labeled_rows(one_label_per_entity(targets)));
  if (n_entities == std::ssize(labels)) return;
  note(summary, "Related rows are held out together: the {} are in {}, and count as {}.",
       counted(std::ssize(labels), "label"), counted(n_entities, "group"),
       count_independent(targets, labels));
}

std::vector<Index> CoveredRows::rows_with(Cover cover) const {
  return take(judged,
              indices_where(std::ssize(covers), [&](Index i) { return covers[i] == cover; }));
}

CoveredRows cover_rows(GroupRows groups, const Targets& given, std::span<const double> means) {
  // A grid takes the easiest rows, and those that it leaves are no fair sample to compare with.
  const Targets targets = teaching_labels(given);
  Random random(0, Stream::coverage);
  const std::vector<Index> labels = random.sample(labeled_rows(targets), max_compared_labels);
  const std::vector<Index> others = random.sample(rows_to_label(targets), max_judged_rows);
  CoveredRows covered;
  CoverageSample sample = weighed_labels(targets, labels, means);
  std::vector<Cover> covers(others.size(), Cover::covered);
  for (const MappedRows* rows : groups) {
    Coverage& coverage = covered.of_groups.emplace_back();
    if (!can_compare(*rows) || labels.size() < 2) continue;
    std::vector<double> factors = timeless_factors(*rows, targets, labels);
    sample.labels = compared_points(*rows, labels, factors);
    sample.others = compared_points(*rows, others, factors);
    if (!all_finite(sample.labels.flat()) || !all_finite(sample.others.flat())) continue;
    const bool is_embedded = std::ranges::any_of(rows->map().columns, has_content);
    const Index n_cells = is_embedded ? max_content_landmark_cells : max_landmark_cells;
    // An encoder puts an odd text of a known class nearly as far off as one of another topic.
    sample.marginal_share = is_embedded ? usual_outlier_share : 0;
    // A value's interval holds on average over all rows like the labels, so each of them gets one.
    CoverageFit fit = fit_coverage(sample, n_cells / sample.labels.cols(),
                                   targets.task() == Task::regress ? 0 : usual_outlier_share);
    if (!std::isfinite(fit.coverage.threshold)) continue;
    coverage = std::move(fit.coverage);
    coverage.factors = std::move(factors);
    covered.uncovered_share = std::max(covered.uncovered_share, fit.uncovered_share);
    covered.are_spread = covered.are_spread || fit.are_spread;
    for (std::size_t i = 0; i < covers.size(); ++i) covers[i] = std::max(covers[i], fit.covers[i]);
  }
  const std::vector<Index> open =
      indices_where(std::ssize(others), [&](Index i) { return !given.is_labeled(others[i]); });
  covered.judged = take(others, open);
  covered.covers = take(covers, open);
  return covered;
}

}  // namespace ulmus
