// Choosing the ridge by leave-one-out error.
#pragma once

#include <functional>
#include <span>

#include "learners/elm/ridge.hpp"

namespace ulmus {

// The loss of the validation rows' leave-one-out outputs.
using HeldOutLoss = std::function<double(const Matrix<double>&)>;

// The fit with the least loss among `cs`, or among powers of ten if there are none.
RidgeFit solve_with_best_c(RidgeSolver& solver, std::span<const double> cs,
                           const HeldOutLoss& loss);

}  // namespace ulmus
