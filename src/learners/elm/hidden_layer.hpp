#pragma once

#include <vector>

#include "core/random.hpp"
#include "core/row_source.hpp"
#include "linalg/quantized.hpp"
#include "linalg/tile.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// h(x) = g(x weights + bias - gamma |x|^2): Eq. 1 of the pre-trained ELM paper, and Eq. 2 of
// the L1-graph paper. A radial neuron with centre c has weights 2 gamma c and bias -gamma |c|^2,
// which makes its input -gamma |x - c|^2. Only rbf needs the last term: it cancels in the softmax.
struct HiddenLayer {
  Activation activation = Activation::sigmoid;
  Matrix<float> weights{};  // Inputs x neurons.
  std::vector<double> bias{};
  double gamma = 0;

  Index size() const { return weights.cols(); }
};

// Weights uniform on [-1, 1] and biases on [0, 1].
HiddenLayer random_layer(Activation activation, Index n_inputs, Index n_hidden, Random& random);

// Neurons centred on at most `n_hidden` sampled rows. With d the distance to a centre:
//   rbf             exp(-2 d^2 / m), m the mean of d^2 over rows and centres;
//   normalized_rbf  softmax(-2 d^2 / m), m the median d^2 from a row to its sixth nearest centre.
HiddenLayer radial_layer(Activation activation, const RowSource& inputs, Index n_hidden,
                         Random& random);

// exp(-gamma |x - c|^2), with each of the `centers` for c.
HiddenLayer gaussian_layer(const RowSource& centers, double gamma);

// Whether a radial layer's terms are so large that float32 would lose their difference.
bool cancels_in_float(const HiddenLayer& layer);

// A layer made ready to run in precision T.
template <class T>
class Neurons {
 public:
  explicit Neurons(const HiddenLayer& layer);
  // From now on, inputs and weights are multiplied in 16 bits. For dense inputs and float alone.
  void quantize_products();
  // H for rows `first` onwards, as many as `out` holds. Runs on the calling thread.
  void apply(const RowSource& inputs, Index first, Out<T> out) const;
  // H for all rows, in parallel.
  Matrix<T> apply_all(const RowSource& inputs) const;

 private:
  void weigh(const Tile<T>& tile, Out<T> out) const;

  const HiddenLayer& layer_;
  Matrix<T> widened_;
  std::vector<T> bias_;
  QuantizedVectors quantized_;
};

}  // namespace ulmus
