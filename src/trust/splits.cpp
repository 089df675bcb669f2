#include "trust/splits.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/labels.hpp"

namespace ulmus {
namespace {

// The first quota(class size) rows of each shuffled class.
template <class Quota>
std::vector<Index> draw_from_classes(const Labels& labels, Random& random, Quota&& quota) {
  std::vector<Index> drawn;
  for (std::vector<Index>& rows : rows_by_class(labels)) {
    random.shuffle(rows);
    const Index size = std::ssize(rows);
    drawn.insert(drawn.end(), rows.begin(), rows.begin() + std::clamp<Index>(quota(size), 0, size));
  }
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace

std::vector<std::vector<Index>> stratified_folds(const Labels& labels, Index count,
                                                 Random& random) {
  std::vector<std::vector<Index>> folds;
  Index dealt = 0;
  for (std::vector<Index>& rows : rows_by_class(labels)) {
    random.shuffle(rows);
    for (const Index row : rows) {
      if (dealt < count) folds.emplace_back();
      folds[dealt++ % count].push_back(row);
    }
  }
  for (std::vector<Index>& fold : folds) std::ranges::sort(fold);
  return folds;
}

std::vector<Index> stratified_share(const Labels& labels, double share, Index least, Index left,
                                    Random& random) {
  double owed = 0;  // Rounding is carried from class to class, so that the total is right.
  return draw_from_classes(labels, random, [&](Index size) {
    owed += share * static_cast<double>(size);
    const Index rounded = std::lround(owed);
    owed -= static_cast<double>(rounded);
    return std::min(std::max(rounded, least), size - left);
  });
}

std::vector<Index> rows_per_class(const Labels& labels, Index count, Random& random) {
  return draw_from_classes(labels, random, [count](Index /*size*/) { return count; });
}

std::vector<Index> without(const std::vector<Index>& all, const std::vector<Index>& part) {
  std::vector<Index> rest;
  std::ranges::set_difference(all, part, std::back_inserter(rest));
  return rest;
}

}  // namespace ulmus
