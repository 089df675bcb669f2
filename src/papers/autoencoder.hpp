// The ELM autoencoder of Zhang, Wu, Cai and Jiang (2017).
#pragma once

#include <span>
#include <vector>

#include "learners/elm/output_weights.hpp"
#include "learners/elm/ridge.hpp"
#include "learners/predictor.hpp"

namespace ulmus {

// The standard deviation that Options::rescale_hidden gives each neuron's input.
inline constexpr double rescaled_deviation = 2;

// Pre-trained weights shrink as the layer widens, and the neurons turn linear. This gives each
// neuron's input that standard deviation on the `sample`, and a mean uniform on [-1, 1].
HiddenLayer rescaled(const Job& job, HiddenLayer layer, const RowSource& sample,
                     std::span<const double> weights, double deviation = rescaled_deviation);

// Fits a random layer's output back to its input (pre-trained ELM, Eq. 3 and 4).
class Autoencoder {
 public:
  // Row i counts weights[i] times; empty weights stand for ones.
  Autoencoder(const Job& job, LayerShape shape, TrainingInputs inputs, Random& random,
              std::span<const double> weights = {});

  // The network that rebuilds the inputs with the best of `cs`; see solve_with_best_c().
  TrainedNetwork fit(std::span<const double> cs);

  // Algorithm 1, steps 3 and 4: the decoder's weights, transposed, become the input weights, and
  // each neuron's bias is the mean of its weights.
  HiddenLayer encoder(const Network& decoder) const;

  // That, rescaled() on a sample of the inputs.
  HiddenLayer rescaled_encoder(const Network& decoder, double deviation = rescaled_deviation) const;

  // The C whose ridge is `share` of rows x neurons, which H'H's largest eigenvalue grows with.
  double relative_c(double share) const;

  // The Cs to try for a rescaled encoder. A strong ridge draws its weights to the leading
  // components, which suits images; a weak one keeps the others, as faces and tables need.
  std::vector<double> rescaled_cs() const;

 private:
  const Job& job_;
  const RowSource& inputs_;
  HiddenLayer layer_;
  std::vector<Index> validation_rows_;
  std::vector<double> validation_weights_;
  double total_weight_;
  RidgeSolver solver_;
};

// Which encoders the options leave to validation. Under lower layers the paper's never won.
inline bool tries_paper_encoder(const Options& options) {
  return !options.rescale_hidden.value_or(!options.layers.empty());
}
inline bool tries_rescaled_encoder(const Options& options) {
  return options.rescale_hidden.value_or(true);
}

// Notes which one validation chose, if it had the choice.
void note_encoder(const Job& job, bool is_rescaled);

// The decoder as the one network, with the pre-trained layer beside it.
Predictor autoencoder_predictor(const Job& job, const RowSource& inputs);

}  // namespace ulmus
