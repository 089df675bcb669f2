// Fitting the plain ELM one batch of rows at a time.
#pragma once

#include <optional>

#include "ulmus/fit.hpp"

namespace ulmus {

// What one batch leaves for the next. Start with an empty one.
struct PartialState {
  std::optional<Model> model{};
  // Sums over the rows so far, and a fair sample of them. Their layout may change between releases.
  Matrix<double> gram{};
  Matrix<double> cross{};
  Matrix<double> sample{};
};

// Adds a batch, and updates state.model. The first batch fixes the options, scaling, hidden layer,
// C and calibration; given those, the model is that of one fit to all batches. Every batch lists
// the same classes. If it throws, the state is as it was.
ULMUS_API Summary partial_fit(const Context& context, const Samples& samples, const Labels& labels,
                              const Options& options, PartialState& state);

}  // namespace ulmus
