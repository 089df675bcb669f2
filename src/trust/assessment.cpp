#include "trust/assessment.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "trust/coverage.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {

TestedFit::TestedFit(const Targets& given, const HeldOut& all_held_out) : targets(given) {
  const std::vector<Index> fair = fair_positions(given, all_held_out.rows);
  held_out = {take(all_held_out.rows, fair), take(all_held_out.results, fair)};
  n_independent = count_independent(given, held_out.rows);
  weights = audit_weights(given, held_out.rows);
  scale_by(ratio(n_independent, std::ssize(weights)), weights);
}

double TestedFit::variance_of_rows() const {
  return ratio(std::ssize(weights), n_independent * std::ssize(rows_to_label(targets)));
}

double TestedFit::effective_count() const {
  // The folds share their training labels, so their errors are correlated (Bates, Hastie and
  // Tibshirani 2024). This is the variance over that of independent rows, as measured.
  constexpr double variance_inflation = 1.25;
  return 1 / (variance_inflation * ratio(1, n_independent) + variance_of_rows());
}

std::optional<Assessment> assess(const TestedFit& fit) {
  const std::vector<Index> labels = labeled_rows(fit.targets);
  const bool has_unfair_labels =
      count_independent(fit.targets, take(labels, fair_positions(fit.targets, labels))) <
      std::ssize(labels);
  if (has_unfair_labels && fit.n_independent < min_independent_labels)
    return Assessment{.is_withheld = true, .has_unfair_labels = true};
  if (fit.n_independent < 2 || !all_finite(fit.held_out.results.flat())) return std::nullopt;
  std::optional<Assessment> assessment = kind_of(fit.targets.task()).assess(fit);
  if (!assessment) return std::nullopt;
  assessment->has_unfair_labels = has_unfair_labels;
  assessment->is_withheld = fit.uncovered_share > max_uncovered_share;
  for (OpenShare& open : assessment->shares)
    open = with_uncovered(open, assessment->is_withheld ? 1 : fit.uncovered_share);
  return assessment;
}

bool are_by_class(const Targets& targets) {
  const auto is_given = [&](Index row) { return targets.provenance_of(row).asked == Asked::given; };
  const auto sizes = transformed(strata(targets), [&](const std::vector<Index>& rows) {
    return std::ranges::count_if(rows, is_given);
  });
  if (sizes.size() < 2) return false;
  const Index largest = std::ranges::max(sizes);
  return largest > 0 && 2 * std::ranges::count(sizes, largest) > std::ssize(sizes);
}

}  // namespace ulmus
