#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"

namespace ulmus {

std::vector<double> share_logits(std::vector<double> shares) {
  for (double& share : shares) share = std::log(std::max(share, 1e-9));
  center(shares);
  return shares;
}

Matrix<double> share_scores(const Job& /*job*/, const Problem& problem) {
  const std::vector<double> logits = share_logits(class_shares(problem.targets.classes()));
  Matrix<double> scores(problem.targets.rows(), std::ssize(logits));
  for (Index i = 0; i < scores.rows(); ++i) std::ranges::copy(logits, scores.row(i).begin());
  return scores;
}

}  // namespace ulmus
