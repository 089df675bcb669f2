// What a fit to one group of columns leaves for new rows.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "learners/elm/lower_layers.hpp"
#include "learners/terms/term.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

struct Predictor {
  std::vector<Term> terms{};
  // Whether each term casts a vote for a class. Otherwise their outputs are added.
  bool votes = false;
  // Of the softmax that turns class scores into probabilities.
  double inverse_temperature = 1;
  std::optional<double> c{};
  // An autoencoder's pre-trained layer.
  std::optional<HiddenLayer> encoder{};
  // The inputs pass through these, on their way to the terms.
  std::vector<LowerLayer> layers{};

  Index n_outputs() const { return std::ssize(terms[0].bias); }

  // The bodies of that type among the terms.
  template <class Body>
  std::vector<const Body*> bodies() const {
    std::vector<const Body*> found;
    for (const Term& term : terms) {
      if (const auto* body = std::get_if<Body>(&term.body)) found.push_back(body);
    }
    return found;
  }
};

// What every method gives for one group of columns.
struct GroupFit {
  Predictor predictor{};
  RowResults results{};
};

// "sigmoid", "normalized-rbf and rbf", or "matern".
std::string activation_names(const Predictor& predictor);

// The mean of the outputs of the predictor's networks, or their shares of the vote.
Matrix<double> joined_outputs(const Predictor& predictor,
                              const std::function<Matrix<double>(Index)>& outputs_of);

// The sum of the terms for each row, or their shares of the vote.
Matrix<double> predictor_outputs(const Context& context, const Predictor& predictor,
                                 const RowSource& inputs);

}  // namespace ulmus
