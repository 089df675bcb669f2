#include "learners/elm/choose_c.hpp"

#include "core/messages.hpp"

namespace ulmus {
namespace {

struct ScoredFit {
  RidgeFit fit;
  double loss;
};

ScoredFit scored_fit(RidgeSolver& solver, double c, const HeldOutLoss& loss) {
  RidgeFit fit = solver.solve(c);
  const double value = loss(fit.held_out);
  return {std::move(fit), value};
}

RidgeFit grid_search(RidgeSolver& solver, std::span<const double> cs, const HeldOutLoss& loss) {
  ScoredFit best = scored_fit(solver, cs[0], loss);
  for (const double c : cs.subspan(1)) {
    ScoredFit next = scored_fit(solver, c, loss);
    if (next.loss < best.loss) best = std::move(next);
  }
  return std::move(best.fit);
}

// Multiplies C by `factor` as long as the gain, 1 - new loss / old loss, is worth having. Returns
// the number of steps.
int descend(RidgeSolver& solver, double factor, const HeldOutLoss& loss, ScoredFit& best) {
  constexpr int max_steps = 9;
  // Below this the loss is flat.
  constexpr double min_gain = 0.003;
  // Gains shrink from step to step, so after a smaller one the next is not worth a pass in float64.
  constexpr double gain_worth_a_pass = 0.05;
  double gain = 1;
  int steps = 0;
  for (; steps < max_steps; ++steps) {
    const double c = best.fit.c * factor;
    if (gain < gain_worth_a_pass && solver.may_redo_sums(c)) break;
    ScoredFit next = scored_fit(solver, c, loss);
    gain = 1 - next.loss / best.loss;
    if (!(gain > min_gain) || next.fit.minimum_norm) break;
    best = std::move(next);
  }
  return steps;
}

// A line search over log10(C): upwards from the first guess, or else downwards.
RidgeFit line_search(RidgeSolver& solver, const HeldOutLoss& loss) {
  ScoredFit best = scored_fit(solver, solver.first_guess(), loss);
  if (descend(solver, 10, loss, best) == 0) descend(solver, 0.1, loss, best);
  return std::move(best.fit);
}

}  // namespace

RidgeFit solve_with_best_c(RidgeSolver& solver, std::span<const double> cs,
                           const HeldOutLoss& loss) {
  RidgeFit best = cs.empty() ? line_search(solver, loss) : grid_search(solver, cs, loss);
  if (best.output.empty()) {
    fail({.code = MessageCode::needs_all_rows,
          .cause = phrase(
              "with these rows in parts, only sums are kept, which need a smaller {} than {}",
              option("C"), best.c)});
  }
  return best;
}

}  // namespace ulmus
