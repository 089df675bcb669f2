#include "trust/label_review.hpp"

#include <algorithm>

namespace ulmus {

std::vector<Index> contradicted_rows(const Targets& targets, const Matrix<double>& results) {
  const auto of_classes = [&](const ClassTargets& classes) {
    std::vector<Index> rows = labeled_rows(targets);
    std::erase_if(rows, [&](Index row) {
      const double best = std::ranges::max(results.row(row));
      return best < 0.5 || best < 20 * results(row, classes.indices[row]);
    });
    return rows;
  };
  return match(targets.kind, of_classes,
               [](const ValueTargets& /*values*/) { return std::vector<Index>(); });
}

}  // namespace ulmus
