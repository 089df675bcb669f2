// Unconstrained minimisation by L-BFGS (Liu and Nocedal 1989).
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Returns the value at `x`, and fills in the gradient. Infinity marks a point to step back from.
using Objective = std::function<double(std::span<const double> x, std::span<double> gradient)>;

struct Minimum {
  std::vector<double> point;
  // False if the steps ran out, the start had no finite value, or the gradient promised a gain of
  // `tolerance` that no step gave.
  bool converged = false;
};

// Descends from `x` until a step lowers the value by less than `tolerance`, or for `max_steps`. No
// coordinate moves by more than 1 in a step, so they should be scaled to suit that.
Minimum minimize(const Objective& objective, std::vector<double> x, Index max_steps,
                 double tolerance);

}  // namespace ulmus
