#include "trust/target_kind.hpp"

#include <algorithm>
#include <map>

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {

const TargetKind& kind_of(Task task) {
  // In the order of Task.
  static const std::array kinds{&class_kind(), &value_kind(), &tag_kind()};
  return *kinds.at(static_cast<std::size_t>(task));
}

std::vector<Prediction> TargetKind::predictions(MatrixView<const double> results,
                                                const Legend& legend) const {
  return transformed(all_indices(results.rows()), [&](Index i) {
    return Prediction{0, confidence(results.row(i), legend)};
  });
}

std::string TargetKind::gain_text(double gain) const {
  return fmt::format("the {} would be about {:.1f} points lower", score_name(), 100 * gain);
}

std::string TargetKind::score_text(const Estimate& estimate) const {
  return fmt::format("{:.1f}% (95% interval {:.1f} to {:.1f})", 100 * estimate.score,
                     100 * estimate.interval[0], 100 * estimate.interval[1]);
}

double posterior_doubt(double if_wrong, double if_right) {
  return prior_doubt * if_wrong / (prior_doubt * if_wrong + (1 - prior_doubt) * if_right);
}

std::vector<Index> scored_rows(std::span<const ScoredSplit> splits) {
  std::vector<Index> rows;
  for (const ScoredSplit& split : splits) std::ranges::copy(split.rows, std::back_inserter(rows));
  return rows;
}

std::vector<Index> matched_positions(const std::vector<std::string>& names,
                                     std::vector<std::string>& known) {
  std::map<std::string, Index> places;
  for (Index k = 0; k < std::ssize(known); ++k) places[known[k]] = k;
  for (Index k = 0; k < std::ssize(known); ++k) places.emplace(spelling_key(known[k]), k);
  std::vector<Index> positions;
  for (const std::string& name : names) {
    const auto found = places.contains(name) ? places.find(name) : places.find(spelling_key(name));
    positions.push_back(found != places.end() ? found->second : std::ssize(known));
    if (found == places.end()) known.push_back(name);
  }
  return positions;
}

}  // namespace ulmus
