// The extreme learning machine: a hidden layer that is drawn, and output weights that are solved.
#pragma once

#include "learners/elm/ridge.hpp"
#include "methods/job.hpp"
#include "methods/targets.hpp"

namespace ulmus {

// Rows that all have a label.
struct Examples {
  const RowSource& inputs;
  const Labels& labels;
  // The rows whose leave-one-out outputs choose C and calibrate the scores.
  std::vector<Index> validation_rows;
};

struct TrainedNetwork {
  Network network{};
  double c = 0;
  Matrix<double> held_out{};  // For each probe.
  double loss = 0;            // Of `held_out`.
};

// 2,000; or 500 where validation_rows choose nothing, and only calibrate.
Index probe_count(const Options& options);

// At most that many of `rows`.
std::vector<Index> draw_probes(const std::vector<Index>& rows, const Options& options);

// Refuses a layer that could not be fitted within the memory budget.
HiddenLayer draw_layer(const Job& job, LayerShape shape, const RowSource& inputs, Index n_outputs,
                       Random& random);

// `problem`, with its sums taken from the whole data if the job holds only a sample.
RidgeProblem over_all_rows(const Job& job, RidgeProblem problem, Goal goal);

// Whether a fit of this size is done in float64 from the start.
bool starts_in_float64(const Job& job, const RowSource& inputs, const HiddenLayer& layer);

// Solves with the best of `cs`, by the loss of the validation_rows' leave-one-out outputs. With no
// `cs`, it walks downhill by factors of ten.
RidgeFit solve_best(RidgeSolver& solver, std::span<const double> cs,
                    const std::function<double(const Matrix<double>&)>& loss);

// The output weights for a given layer (pre-trained ELM, Eq. 7).
TrainedNetwork fit_output(const Job& job, HiddenLayer layer, const Examples& examples,
                          std::span<const double> cs);

}  // namespace ulmus
