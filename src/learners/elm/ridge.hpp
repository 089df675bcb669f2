#pragma once

#include <memory>
#include <optional>

#include "learners/elm/normal_equations.hpp"

namespace ulmus {

// The rounding error may be this share of the smallest eigenvalue. That bounds the relative error
// of the solution's least certain direction; the others are far more accurate.
inline constexpr double tolerated_error = 0.05;
// Where a mean leverage stands for all, it is that of this many rows.
inline constexpr Index leverage_rows = 64;

struct RidgeFit {
  double c = 0;
  Matrix<double> output{};  // B, neurons x outputs.
  // For each validation row, the outputs of the fit that leaves that row out.
  Matrix<double> held_out{};
  bool float64 = false;
  // c was too large for the normal equations, so `output` is the minimum-norm solution. That needs
  // the rows, and is empty if only their sums are at hand.
  bool minimum_norm = false;
};

enum class RidgeForm { automatic, primal, dual, kernel };

// Output weights (pre-trained ELM, Eq. 4 and 7). With H n x h, T n x m and row weights W,
//
//   minimise  |B|^2 / 2 + (c / 2) |W^1/2 (T - H B)|^2   over B, h x m.
//
// A zero gradient gives the primal form (H'WH + I/c) B = H'WT. If n < h the dual form is smaller:
// with G = W^1/2 H, (G G' + I/c) A = W^1/2 T and B = G'A. The products are formed once, and each c
// then costs one Cholesky factorisation. c = inf gives H^+ T (L1-graph paper, Eq. 6).
//
// The kernel form needs a Gaussian neuron on each row, in their order, so that H is a kernel matrix
// K. Its penalty is tr(B'KB) / 2: (W^1/2 K W^1/2 + I/c) A = W^1/2 T, and B = W^1/2 A.
//
// Leaving row i out changes its residual from r to r / (1 - its leverage), so the validation rows
// get exact leave-one-out outputs without another fit. With a wide layer and ten rows for each
// neuron, leverages are small and dear, and the mean of some stands for all (generalised
// cross-validation).
class RidgeSolver {
 public:
  RidgeSolver(const Context& context, const RidgeProblem& problem, bool float64,
              std::vector<Index> validation_rows = {}, RidgeForm form = RidgeForm::automatic);
  ~RidgeSolver();

  // Empty if the rounding error in the products could show in the result.
  std::optional<RidgeFit> try_solve(double c) const;
  // Where try_solve() is empty, redoes the sums in float64, or else takes the minimum-norm
  // solution.
  RidgeFit solve(double c);
  // A power of ten, whose ridge is about 1% of H'WH's diagonal for 500 rows.
  double first_guess() const;
  // Whether solve(c) could need a second pass over the rows.
  bool may_redo_sums(double c) const;

  class Form;

 private:
  const Context& context_;
  RidgeProblem problem_;
  std::vector<Index> validation_rows_;
  bool float64_;
  std::unique_ptr<Form> form_;
};

// Replaces each row's outputs by those of the fit that leaves the row out.
void hold_out(In<double> targets, std::span<const double> leverages, Out<double> outputs);

// Whether a fit is so small that float32 would save no time worth having.
bool is_small_fit(Index n_rows, Index n_inputs, Index n_hidden);

// Refuses a fit that would not fit the memory budget.
void require_ridge_memory(const Context& context, Index n_rows, Index n_inputs, Index n_hidden,
                          Index n_outputs);

}  // namespace ulmus
