// What the learners from soft labels share.
#pragma once

#include <vector>

#include "core/targets.hpp"

namespace ulmus {

// Each class's share of all the labels' weight.
std::vector<double> class_shares(const ClassTargets& classes);

// The labelled rows, as a weighted least-squares problem.
struct LabeledShares {
  std::vector<Index> rows{};
  std::vector<double> weights{};
  Matrix<double> targets{};  // A row's class shares less class_shares().
};

LabeledShares labeled_shares(const Targets& targets);

// (a + ridge I)^-1 b, from the lower triangle of a.
Matrix<double> solve_with_ridge(Matrix<double> a, double ridge, Matrix<double> b);

// Centres each row, and gives the unlabelled ones a mean squared length of 1, so that different
// learners' stacking weights can be compared.
Matrix<double> standardized(Matrix<double> scores, const Targets& targets);

}  // namespace ulmus
