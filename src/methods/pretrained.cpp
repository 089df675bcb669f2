#include "methods/pretrained.hpp"

#include "core/arrays.hpp"
#include "features/statistics.hpp"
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

Autoencoder::Autoencoder(const Job& job, LayerShape shape, const RowSource& inputs, Random& random,
                         std::span<const double> weights)
    : job_(job),
      inputs_(inputs),
      layer_(draw_layer(job, shape, inputs, inputs.cols(), random)),
      validation_rows_(Random(job.options.seed, Stream::samples)
                           .sample(inputs.rows(), tile_rows(inputs.cols(), 512))),
      solver_(job.context, over_all_rows(job, {layer_, inputs, inputs, weights}, Goal::inputs),
              starts_in_float64(job, inputs, layer_), validation_rows_) {}

TrainedNetwork Autoencoder::fit(std::span<const double> cs) {
  const Matrix<double> truth = materialize<double>(SelectedRows(inputs_, validation_rows_));
  RidgeFit fit = solve_best(solver_, cs, [&](const Matrix<double>& outputs) {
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

TrainedNetwork fit_pretrained(const Job& job, LayerShape shape, const RowSource& all_inputs,
                              std::span<const double> all_weights, const Examples& examples,
                              Random& random) {
  Autoencoder autoencoder(job, shape, all_inputs, random, all_weights);
  const std::vector<double> usual{1, 0.01, 0.1, 10, 100, 1000};
  std::optional<TrainedNetwork> best;
  for (const double& c : job.options.C.empty() ? usual : job.options.C) {
    HiddenLayer layer = autoencoder.encoder(autoencoder.fit({&c, 1}).network);
    TrainedNetwork candidate = fit_output(job, std::move(layer), examples, {&c, 1});
    if (!best || candidate.loss < best->loss) best = std::move(candidate);
  }
  return *std::move(best);
}

}  // namespace ulmus
