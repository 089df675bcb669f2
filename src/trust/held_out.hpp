// What a fit predicts for labelled rows without seeing their label. Every estimate rests on this.
#pragma once

#include <functional>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Labelled rows, and their probabilities or values.
struct HeldOut {
  std::vector<Index> rows{};
  Matrix<double> results{};
};

// What a fit says of the rows that it was given.
struct RowResults {
  HeldOut held_out{};
  // Each row's probabilities or values, or nothing if they were neither inferred nor asked for. A
  // held-out row has those that the other labels give it.
  Matrix<double> all{};
  // Whether they were inferred on the graph, rather than predicted by the model.
  bool is_inferred = false;
  // Whether the held-out labels show clearly that the unlabelled rows help.
  bool graph_helps = false;
  // What refining added to each class's mean probability, or nothing. No held-out result had it.
  std::vector<double> refinement{};
  bool has_only_copies = false;  // Whether each unlabelled row is a copy of a labelled one.
};

// Weights that are fitted to held-out labels flatter those labels. So each fifth of `n_rows` takes
// its rows of `results_from(the other four fifths)`. The five calls may run side by side.
Matrix<double> cross_fitted(
    Index n_rows, Index n_outputs,
    const std::function<Matrix<double>(const std::vector<Index>& fitted)>& results_from);

}  // namespace ulmus
