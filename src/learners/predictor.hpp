// What a learner leaves for new rows, in the form that the model file holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "learners/elm/network.hpp"

namespace ulmus {

// The part of a model that a method fits.
struct Predictor {
  std::vector<Network> networks{};
  // The networks' classes are counted; otherwise their outputs are averaged.
  bool votes = false;
  // Of the softmax that turns class scores into probabilities.
  double inverse_temperature = 1;
  std::optional<double> c{};
  // An autoencoder's pre-trained layer.
  std::optional<HiddenLayer> encoder{};
};

// "sigmoid", or "normalized-rbf and rbf".
std::string activation_names(const Predictor& predictor);

// The networks' mean output, or their shares of the vote.
Matrix<double> combined_outputs(const Context& context, const Predictor& predictor,
                                const RowSource& inputs);

}  // namespace ulmus
