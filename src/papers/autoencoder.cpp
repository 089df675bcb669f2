#include "papers/autoencoder.hpp"

#include "core/arrays.hpp"
#include "learners/elm/choose_c.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Gives each neuron's input a standard deviation of 2 and a mean uniform on [-1, 1]. Left as they
// are, the weights shrink as the layer widens, and the neurons turn linear.
void rescale(HiddenLayer& layer, const RowSource& sample, Random& random) {
  const Matrix<double> sums =
      multiply_rows<double>(sample, converted<double>(layer.weights.view()));
  const std::vector<ColumnStatistics> neurons = column_statistics(MatrixRows<double>(sums));
  std::vector<double> gains;
  for (Index j = 0; j < layer.size(); ++j) {
    const bool varies = neurons[j].deviation > 1e-9 * std::abs(neurons[j].mean) + 1e-30;
    gains.push_back(varies ? 2 / neurons[j].deviation : 1);
    layer.bias[j] = random.uniform(-1, 1) - gains[j] * neurons[j].mean;
  }
  for (Index i = 0; i < layer.weights.rows(); ++i) {
    for (Index j = 0; j < layer.size(); ++j) layer.weights(i, j) *= static_cast<float>(gains[j]);
  }
}

}  // namespace

Autoencoder::Autoencoder(const Job& job, LayerShape shape, TrainingInputs inputs, Random& random,
                         std::span<const double> weights)
    : job_(job),
      inputs_(inputs.rows),
      layer_(draw_layer(job, shape, inputs, inputs_.cols(), random)),
      validation_rows_(Random(job.options.seed, Stream::samples)
                           .sample(inputs_.rows(), tile_rows(inputs_.cols(), 512))),
      solver_(job.context, ridge_problem(layer_, inputs, inputs_, weights, Goal::inputs),
              starts_in_float64(job, inputs, layer_), validation_rows_) {}

TrainedNetwork Autoencoder::fit(std::span<const double> cs) {
  const Matrix<double> truth = materialize<double>(SelectedRows(inputs_, validation_rows_));
  RidgeFit fit = solve_with_best_c(solver_, cs, [&](const Matrix<double>& outputs) {
    return squared_distance<double>(outputs.flat(), truth.flat());
  });
  return {{layer_, std::move(fit.output), std::vector<double>(inputs_.cols()), fit.float64}, fit.c};
}

HiddenLayer Autoencoder::encoder(const Network& decoder) const {
  HiddenLayer layer{layer_.activation, transposed<float>(decoder.output.view())};
  for (Index j = 0; j < layer.size(); ++j) {
    layer.bias.push_back(sum(decoder.output.row(j)) / static_cast<double>(inputs_.cols()));
  }
  if (job_.options.rescale_hidden) {
    Random random(job_.options.seed, Stream::biases);
    rescale(layer, SelectedRows(inputs_, validation_rows_), random);
  }
  return layer;
}

Predictor autoencoder_predictor(const Job& job, const RowSource& inputs) {
  Random random(job.options.seed, Stream::neurons);
  Autoencoder autoencoder(job, layer_shape(job.options, {Activation::sigmoid, 100}), {inputs},
                          random);
  const TrainedNetwork decoder = autoencoder.fit(job.options.C);
  return {.networks = {decoder.network},
          .c = decoder.c,
          .encoder = autoencoder.encoder(decoder.network)};
}

}  // namespace ulmus
