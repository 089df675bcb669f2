#include "core/arrays.hpp"
#include "papers/autoencoder.hpp"
#include "papers/methods.hpp"

namespace ulmus {
namespace {

// No label can choose these. They did best together on digits, clothes and faces.
constexpr double lower_ridge_share = 1e-4;
constexpr double lower_deviation = 1;
// Weights uniform on [-1, 1] have a variance of 1/3, so rows of this mean squared length give the
// next random layer's inputs a standard deviation of 2.
constexpr double passed_squared_length = 12;

HiddenLayer lower_encoder(const Job& job, Index position, const RowSource& inputs,
                          std::span<const double> weights) {
  Random random(job.options.seed, Stream::lower_neurons, position);
  const LayerShape shape{method_layer(job.options).activation, job.options.layers[position]};
  Autoencoder autoencoder(job, shape, {inputs}, random, weights);
  const double c = autoencoder.relative_c(lower_ridge_share);
  return autoencoder.rescaled_encoder(autoencoder.fit({&c, 1}).network, lower_deviation);
}

LowerLayer normalizing_layer(HiddenLayer hidden, const Matrix<double>& outputs,
                             std::span<const double> weights) {
  LowerLayer layer{std::move(hidden)};
  double variance = 0;
  for (const ColumnStatistics& neuron : column_statistics(MatrixRows<double>(outputs), weights)) {
    layer.mean.push_back(neuron.mean);
    variance += square(neuron.deviation);
  }
  if (variance > 1e-20) layer.factor = std::sqrt(passed_squared_length / variance);
  return layer;
}

}  // namespace

AutoencoderStack stack_autoencoders(const Job& job, const RowSource& inputs,
                                    std::span<const double> weights) {
  AutoencoderStack stack;
  for (Index k = 0; k < std::ssize(job.options.layers); ++k) {
    const MatrixRows<double> passed(stack.outputs);
    const RowSource& below = k == 0 ? inputs : passed;
    const Index width = job.options.layers[k];
    const Index side = std::min(width, inputs.rows());
    require_memory(job.context,
                   bytes_of<double>(inputs.rows(), stack.outputs.cols() + width) +
                       3 * bytes_of<double>(side, side) + 6 * bytes_of<double>(below.cols(), width),
                   "the lower layers", lowering({"layers"}));
    HiddenLayer hidden = lower_encoder(job, k, below, weights);
    stack.outputs = Neurons<double>(hidden).apply_all(below);
    stack.layers.push_back(normalizing_layer(std::move(hidden), stack.outputs, weights));
    stack.layers.back().normalize(stack.outputs);
  }
  return stack;
}

}  // namespace ulmus
