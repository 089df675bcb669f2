#include "trust/splits.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

// The first quota(class size) rows of each shuffled class.
template <class Quota>
std::vector<Index> draw_from_classes(const Targets& targets, Random& random, Quota&& quota) {
  std::vector<Index> drawn;
  for (std::vector<Index>& rows : strata(targets)) {
    random.shuffle(rows);
    const Index size = std::ssize(rows);
    drawn.insert(drawn.end(), rows.begin(), rows.begin() + std::clamp<Index>(quota(size), 0, size));
  }
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace

std::vector<std::vector<Index>> stratified_folds(const Targets& targets, Index count,
                                                 Random& random) {
  std::vector<std::vector<Index>> folds;
  Index dealt = 0;
  for (std::vector<Index>& rows : strata(targets)) {
    random.shuffle(rows);
    for (const Index row : rows) {
      if (dealt < count) folds.emplace_back();
      folds[dealt++ % count].push_back(row);
    }
  }
  for (std::vector<Index>& fold : folds) std::ranges::sort(fold);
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
  return draw_from_classes(targets, random, [count](Index /*size*/) { return count; });
}

std::vector<Index> testable_rows(const Targets& targets) {
  std::vector<Index> rows;
  for (const std::vector<Index>& members : strata(targets)) {
    if (members.size() > 1) rows.insert(rows.end(), members.begin(), members.end());
  }
  std::ranges::sort(rows);
  return rows;
}

std::vector<std::vector<Index>> inner_folds(const Targets& targets, std::uint64_t seed) {
  const std::vector<Index> testable = testable_rows(targets);
  if (testable.empty()) return {};
  Random random(seed, Stream::folds);
  return stratified_folds(hiding(targets, without(labeled_rows(targets), testable)), 5, random);
}

}  // namespace ulmus
