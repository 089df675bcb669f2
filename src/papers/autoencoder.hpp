// The ELM autoencoder of Zhang, Wu, Cai and Jiang (2017).
#pragma once

#include <span>
#include <vector>

#include "learners/elm/output_weights.hpp"
#include "learners/elm/ridge.hpp"
#include "learners/predictor.hpp"

namespace ulmus {

// Fits a random layer's output back to its input (pre-trained ELM, Eq. 3 and 4).
class Autoencoder {
 public:
  // Row i counts weights[i] times; empty weights stand for ones.
  Autoencoder(const Job& job, LayerShape shape, TrainingInputs inputs, Random& random,
              std::span<const double> weights = {});

  // The network that rebuilds the inputs with the best of `cs`; see solve_with_best_c().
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

// The decoder as the one network, with the pre-trained layer beside it.
Predictor autoencoder_predictor(const Job& job, const RowSource& inputs);

}  // namespace ulmus
