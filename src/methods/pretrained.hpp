// The ELM autoencoder, and the pre-trained ELM that takes its hidden layer from it.
#pragma once

#include "methods/elm.hpp"

namespace ulmus {

// Fits a random layer's output back to its input (pre-trained ELM, Eq. 3 and 4).
class Autoencoder {
 public:
  // Row i counts weights[i] times; empty weights stand for ones.
  Autoencoder(const Job& job, LayerShape shape, const RowSource& inputs, Random& random,
              std::span<const double> weights = {});

  // The network that rebuilds the inputs with the best of `cs`; see solve_best().
  TrainedNetwork fit(std::span<const double> cs);

  // Algorithm 1, steps 3 and 4: the decoder's weights, transposed, become the input weights, and
  // each neuron's bias is the mean of its weights. Or see Options::rescale_hidden.
  HiddenLayer encoder(const Network& decoder) const;

 private:
  const Job& job_;
  const RowSource& inputs_;
  HiddenLayer layer_;
  std::vector<Index> validation_rows_;
  RidgeSolver solver_;
};

// Algorithm 1, with one C for both stages. Pre-training needs no labels, so it sees `all_inputs`.
TrainedNetwork fit_pretrained(const Job& job, LayerShape shape, const RowSource& all_inputs,
                              std::span<const double> all_weights, const Examples& examples,
                              Random& random);

}  // namespace ulmus
