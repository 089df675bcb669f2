// The problem of ridge.hpp for one c, by conjugate gradients. Forming H'WH costs n h^2 operations,
// and a product with it only 4 n h for each output. A sample's H'WH is close enough to the whole
// one that, as a preconditioner, it about halves the error at each step.
#pragma once

#include "learners/elm/ridge.hpp"

namespace ulmus {

// Whether the steps would be faster than the normal equations, and H fits the memory budget.
bool is_worth_iterating(const Context& context, const RidgeProblem& problem, double c);

// The outputs on the rows are within about 0.2% of the exact fit's. Empty if rounding could
// show in the result, or if the sample is too unlike the rows for the steps to converge quickly.
std::optional<RidgeFit> solve_by_iterating(const Context& context, const RidgeProblem& problem,
                                           double c, const std::vector<Index>& validation_rows);

}  // namespace ulmus
