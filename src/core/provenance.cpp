#include "core/provenance.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {

bool has_entities(const Targets& targets) {
  return std::ranges::any_of(targets.provenance,
                             [](const Provenance& row) { return row.entity >= 0; });
}

bool has_order(const Targets& targets) {
  return std::ranges::any_of(targets.provenance,
                             [](const Provenance& row) { return row.time.has_value(); });
}

Index entity_of(const Targets& targets, Index row) {
  const Index entity = targets.provenance_of(row).entity;
  return entity >= 0 ? entity : -1 - row;
}

Index count_independent(const Targets& targets, std::vector<Index> rows) {
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  if (rows.empty() || !has_entities(targets)) return std::ssize(rows);
  std::map<Index, double> sizes;
  for (const Index row : rows) ++sizes[entity_of(targets, row)];
  double squares = 0;
  for (const auto& [entity, size] : sizes) squares += square(size);
  return std::lround(square(static_cast<double>(rows.size())) / squares);
}

std::vector<Index> whole_entities(const Targets& targets, std::span<const Index> rows) {
  if (!has_entities(targets)) return {rows.begin(), rows.end()};
  std::set<Index> entities;
  for (const Index row : rows) entities.insert(entity_of(targets, row));
  std::vector<Index> members = labeled_rows(targets);
  std::erase_if(members, [&](Index row) { return !entities.contains(entity_of(targets, row)); });
  return members;
}

Targets one_label_per_entity(Targets targets) {
  if (!has_entities(targets)) return targets;
  std::vector<std::vector<Index>> classes = strata(targets);
  std::ranges::stable_sort(classes, {}, &std::vector<Index>::size);
  std::set<Index> seen;
  std::vector<Index> repeats;
  for (const std::vector<Index>& rows : classes) {
    for (const Index row : rows) {
      if (!seen.insert(entity_of(targets, row)).second) repeats.push_back(row);
    }
  }
  return hiding(std::move(targets), repeats);
}

std::vector<double> audit_weights(const Targets& targets, std::span<const Index> rows) {
  auto weights = transformed(rows, [&](Index row) { return targets.provenance_of(row).weight; });
  scale_by(static_cast<double>(rows.size()) / sum(weights), weights);
  return weights;
}

std::vector<Index> fair_positions(const Targets& targets, std::span<const Index> rows) {
  return indices_where(std::ssize(rows),
                       [&](Index i) { return is_fair(targets.provenance_of(rows[i])); });
}

void add_readings(const Provenance& from, Provenance& to) {
  for (const SearchTurn screening : from.screenings) {
    if (std::ranges::count(to.screenings, screening.search, &SearchTurn::search) == 0)
      to.screenings.push_back(screening);
  }
  for (const std::string& name : from.ruled_out) {
    if (std::ranges::count(to.ruled_out, spelling_key(name), spelling_key) == 0)
      to.ruled_out.push_back(name);
  }
}

void rule_out(std::span<const Provenance> rows, std::span<const std::string> classes,
              Matrix<double>& probabilities) {
  const std::vector<std::string> keys = transformed(classes, spelling_key);
  for (Index row = 0; row < std::min(std::ssize(rows), probabilities.rows()); ++row) {
    if (rows[row].ruled_out.empty()) continue;
    const std::vector<std::string> out = transformed(rows[row].ruled_out, spelling_key);
    const std::vector<Index> left = indices_where(
        std::ssize(keys), [&](Index k) { return std::ranges::count(out, keys[k]) == 0; });
    if (left.empty()) continue;
    const std::span<double> chances = probabilities.row(row);
    const std::vector<double> kept = transformed(left, [&](Index k) { return chances[k]; });
    const double freed = (sum(chances) - sum(kept)) * ratio(1, std::ssize(left));
    std::ranges::fill(chances, 0);
    for (std::size_t i = 0; i < left.size(); ++i) chances[left[i]] = kept[i] + freed;
  }
}

Targets teaching_labels(Targets targets) {
  if (std::ranges::none_of(targets.provenance, is_from_grid)) return targets;
  const auto is_in_grid = [&](Index row) { return is_from_grid(targets.provenance[row]); };
  std::vector<Index> hidden;
  for (const std::vector<Index>& rows : strata(targets)) {
    if (!std::ranges::all_of(rows, is_in_grid))
      std::ranges::copy_if(rows, std::back_inserter(hidden), is_in_grid);
  }
  return hiding(std::move(targets), hidden);
}

}  // namespace ulmus
