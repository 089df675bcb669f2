// The scale on which the results of several groups of columns are added.
#pragma once

#include <cmath>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Log probabilities, or values as they are. A share of each row's probability is spread evenly
// first, so that no group can rule a class out. Saved models depend on that share.
inline Matrix<double> fusion_scores(Matrix<double> results, bool classifies) {
  constexpr double spread = 0.1;
  if (!classifies) return results;
  const double even = spread / static_cast<double>(results.cols());
  for (double& share : results.flat()) share = std::log((1 - spread) * share + even);
  return results;
}

}  // namespace ulmus
