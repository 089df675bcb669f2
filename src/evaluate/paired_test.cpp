#include "evaluate/paired_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index n_swaps = 4999;

void add_parts(ScoreParts parts, double weight, ScoreParts& total) {
  total.above += weight * parts.above;
  total.below += weight * parts.below;
}

ScoreParts total_parts(const std::vector<ScoreParts>& parts) {
  ScoreParts total;
  for (const ScoreParts part : parts) add_parts(part, 1, total);
  return total;
}

double score_of_parts(ScoreParts total, Task task) {
  const double quotient = total.below > 0 ? total.above / total.below : 0;
  return task == Task::regress ? std::sqrt(std::max(quotient, 0.0)) : quotient;
}

}  // namespace

std::vector<ScoreParts> entity_parts(const Targets& truth, const ScoredSplit& split) {
  const TargetKind& kind = kind_of(truth.task());
  std::vector<std::string> names(truth.names().begin(), truth.names().end());
  const std::vector<Index> positions = matched_positions(split.names, names);
  const Matrix<double> given = given_results(truth, split.rows);
  const auto of_row = [&](Index i) -> ScoreParts {
    if (truth.task() == Task::regress)
      return {squared_distance<double>(given.row(i), split.results.row(i)),
              static_cast<double>(given.cols())};
    const std::vector<Index> chosen = kind.chosen(split.results.row(i), {{}, split.thresholds});
    ScoreParts parts{0, sum(given.row(i)) + static_cast<double>(chosen.size())};
    for (const Index k : take(positions, chosen))
      parts.above += k < given.cols() ? 2 * given(i, k) : 0;
    return parts;
  };
  std::map<Index, ScoreParts> of_entities;
  for (Index i = 0; i < given.rows(); ++i) {
    const Index row = split.rows[i];
    add_parts(of_row(i), truth.provenance_of(row).weight, of_entities[entity_of(truth, row)]);
  }
  return transformed(of_entities, [](const auto& entity) { return entity.second; });
}

double pooled_score(const std::vector<ScoreParts>& parts, Task task) {
  return score_of_parts(total_parts(parts), task);
}

double paired_p_value(const std::vector<ScoreParts>& first, const std::vector<ScoreParts>& second,
                      Task task) {
  std::vector<ScoreParts> gaps;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const ScoreParts gap{second[i].above - first[i].above, second[i].below - first[i].below};
    if (gap.above != 0 || gap.below != 0) gaps.push_back(gap);
  }
  const std::array totals{total_parts(first), total_parts(second)};
  const auto distance = [&](ScoreParts swapped) {
    auto [of_first, of_second] = totals;
    add_parts(swapped, 1, of_first);
    add_parts(swapped, -1, of_second);
    return std::abs(score_of_parts(of_second, task) - score_of_parts(of_first, task));
  };
  // Swaps that tie with what was seen must count, whatever their rounding.
  const double seen = distance({}) * (1 - 1e-9);
  Random random(0, Stream::splits);
  Index n_as_large = 0;
  for (Index swap = 0; swap < n_swaps; ++swap) {
    ScoreParts swapped;
    for (const ScoreParts gap : gaps) add_parts(gap, static_cast<double>(random.below(2)), swapped);
    n_as_large += distance(swapped) >= seen ? 1 : 0;
  }
  return ratio(n_as_large + 1, n_swaps + 1);
}

}  // namespace ulmus
