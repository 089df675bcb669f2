#include "trust/splits.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/arrays.hpp"
#include "core/provenance.hpp"

namespace ulmus {
namespace {

// The first quota(class size) entities of each shuffled class.
template <class Quota>
std::vector<Index> draw_from_classes(const Targets& targets, Random& random, Quota&& quota) {
  std::vector<Index> drawn;
  for (std::vector<Index>& rows : strata(one_label_per_entity(targets))) {
    random.shuffle(rows);
    const Index size = std::ssize(rows);
    drawn.insert(drawn.end(), rows.begin(), rows.begin() + std::clamp<Index>(quota(size), 0, size));
  }
  std::ranges::sort(drawn);
  return whole_entities(targets, drawn);
}

// A label that has no time, such as a class's name, is always known.
double time_of(const Targets& targets, Index row) {
  return targets.provenance_of(row).time.value_or(-infinity);
}

std::vector<std::vector<Index>> later_periods(const Targets& targets, Index count) {
  std::vector<std::vector<Index>> periods;
  std::vector<Index> later;
  for (Index k = 1; k <= count; ++k) {
    const std::vector<Index> since = latest_share(targets, ratio(k, count + 1));
    if (since.size() > later.size()) periods.push_back(without(since, later));
    later = since;
  }
  return periods;
}

// The rows of a fold whose class the other labels teach, beside at least one other.
std::vector<Index> predictable_rows(const Targets& targets, std::vector<Index> fold) {
  if (targets.provenance.empty()) return fold;
  const std::vector<Index> sizes = stratum_sizes(known_without(targets, fold));
  const bool classifies = targets.task() == Task::classify;
  if (std::ssize(sizes) - std::ranges::count(sizes, 0) < (classifies ? 2 : 1)) return {};
  std::erase_if(
      fold, [&](Index row) { return classifies && sizes[targets.classes().indices[row]] == 0; });
  return fold;
}

}  // namespace

std::vector<std::vector<Index>> stratified_folds(const Targets& targets, Index count,
                                                 Random& random) {
  if (has_order(targets)) return later_periods(targets, count);
  std::vector<std::vector<Index>> folds;
  Index dealt = 0;
  for (std::vector<Index>& rows : strata(one_label_per_entity(targets))) {
    random.shuffle(rows);
    for (const Index row : rows) {
      if (dealt < count) folds.emplace_back();
      folds[dealt++ % count].push_back(row);
    }
  }
  for (std::vector<Index>& fold : folds) {
    std::ranges::sort(fold);
    fold = whole_entities(targets, fold);
  }
  return folds;
}

std::vector<Index> stratified_share(const Targets& targets, double share, Index min_taken,
                                    Index min_left, Random& random) {
  double owed = 0;  // Rounding is carried from class to class, so that the total is right.
  return draw_from_classes(targets, random, [&](Index size) {
    owed += share * static_cast<double>(size);
    const Index rounded = std::lround(owed);
    owed -= static_cast<double>(rounded);
    return std::min(std::max(rounded, min_taken), size - min_left);
  });
}

std::vector<Index> rows_per_class(const Targets& targets, Index count, Random& random) {
  const double entities_per_label = ratio(std::ssize(labeled_rows(one_label_per_entity(targets))),
                                          std::ssize(labeled_rows(targets)));
  const Index n_entities =
      std::max<Index>(std::llround(static_cast<double>(count) * entities_per_label), 1);
  return draw_from_classes(targets, random, [n_entities](Index /*size*/) { return n_entities; });
}

std::vector<Index> latest_share(const Targets& targets, double share) {
  std::vector<Index> rows = labeled_rows(targets);
  const auto time = [&](Index row) { return time_of(targets, row); };
  const double cut = quantile(transformed(rows, time), 1 - share);
  std::erase_if(rows, [&](Index row) { return time(row) <= cut; });
  return rows;
}

Targets known_without(Targets targets, std::span<const Index> fold) {
  std::vector<Index> hidden = whole_entities(targets, fold);
  if (has_order(targets)) {
    double start = infinity;
    for (const Index row : fold) start = std::min(start, time_of(targets, row));
    for (const Index row : labeled_rows(targets)) {
      if (time_of(targets, row) >= start) hidden.push_back(row);
    }
  }
  return hiding(std::move(targets), hidden);
}

std::vector<Index> testable_rows(const Targets& targets) {
  std::vector<Index> rows;
  for (const std::vector<Index>& members : strata(targets)) {
    const auto is_other = [&](Index row) {
      return entity_of(targets, row) != entity_of(targets, members[0]);
    };
    if (std::ranges::any_of(members, is_other))
      rows.insert(rows.end(), members.begin(), members.end());
  }
  std::ranges::sort(rows);
  return rows;
}

std::vector<double> untested_shares(const Targets& targets) {
  std::vector<double> shares(targets.n_outputs());
  if (targets.task() != Task::classify) return shares;
  const std::vector<Index> labeled = labeled_rows(targets);
  for (const Index row : without(labeled, testable_rows(targets)))
    shares[targets.classes().indices[row]] += ratio(1, std::ssize(labeled));
  return shares;
}

std::vector<std::vector<Index>> inner_folds(const Targets& targets, std::uint64_t seed,
                                            Index count) {
  const std::vector<Index> testable = testable_rows(targets);
  if (testable.empty()) return {};
  Random random(seed, Stream::folds);
  std::vector<std::vector<Index>> folds =
      stratified_folds(hiding(targets, without(labeled_rows(targets), testable)), count, random);
  for (std::vector<Index>& fold : folds) fold = predictable_rows(targets, std::move(fold));
  std::erase(folds, std::vector<Index>());
  return folds;
}

}  // namespace ulmus
