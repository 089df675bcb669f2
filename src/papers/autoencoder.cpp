#include "papers/autoencoder.hpp"

#include "core/arrays.hpp"
#include "learners/elm/choose_c.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {

Autoencoder::Autoencoder(const Job& job, LayerShape shape, TrainingInputs inputs, Random& random,
                         std::span<const double> weights)
    : job_(job),
      inputs_(inputs.rows),
      layer_(draw_layer(job, shape, inputs, inputs_.cols(), random)),
      validation_rows_(Random(job.options.seed, Stream::samples)
                           .sample(inputs_.rows(), tile_rows(inputs_.cols(), 512))),
      validation_weights_(weights_of(weights, validation_rows_)),
      total_weight_(weights.empty() ? static_cast<double>(inputs_.rows()) : sum(weights)),
      solver_(job.context, ridge_problem(layer_, inputs, inputs_, weights, Goal::inputs),
              starts_in_float64(job, inputs, layer_), validation_rows_) {
  if (inputs.whole != nullptr) total_weight_ = inputs.whole->total_weight();
}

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
  return layer;
}

HiddenLayer Autoencoder::rescaled_encoder(const Network& decoder, double deviation) const {
  return rescaled(job_, encoder(decoder), SelectedRows(inputs_, validation_rows_),
                  validation_weights_, deviation);
}

HiddenLayer rescaled(const Job& job, HiddenLayer layer, const RowSource& sample,
                     std::span<const double> weights, double deviation) {
  const Matrix<double> sums =
      multiply_rows<double>(sample, converted<double>(layer.weights.view()));
  const std::vector<ColumnStatistics> neurons =
      column_statistics(MatrixRows<double>(sums), weights);
  Random random(job.options.seed, Stream::biases);
  std::vector<double> gains;
  for (Index j = 0; j < layer.size(); ++j) {
    const bool varies = neurons[j].deviation > 1e-9 * std::abs(neurons[j].mean) + 1e-30;
    gains.push_back(varies ? deviation / neurons[j].deviation : 1);
    layer.bias[j] = random.uniform(-1, 1) - gains[j] * neurons[j].mean;
  }
  for (Index i = 0; i < layer.weights.rows(); ++i) {
    for (Index j = 0; j < layer.size(); ++j) layer.weights(i, j) *= static_cast<float>(gains[j]);
  }
  return layer;
}

double Autoencoder::relative_c(double share) const {
  return 1 / (share * total_weight_ * static_cast<double>(layer_.size()));
}

std::vector<double> Autoencoder::rescaled_cs() const {
  if (!job_.options.C.empty()) return job_.options.C;
  return {relative_c(1e-3), relative_c(1e-5), relative_c(1e-7)};
}

void note_encoder(const Job& job, bool is_rescaled) {
  if (!tries_paper_encoder(job.options) || !tries_rescaled_encoder(job.options)) return;
  if (is_rescaled) {
    job.note("Validation chose to rescale the pre-trained layer.");
  } else {
    job.note("Validation chose the paper's pre-trained layer, without rescaling.");
  }
}

Predictor autoencoder_predictor(const Job& job, const RowSource& inputs) {
  Random random(job.options.seed, Stream::neurons);
  Autoencoder autoencoder(job, layer_shape(job.options, {Activation::sigmoid, 100}), {inputs},
                          random);
  const TrainedNetwork decoder = autoencoder.fit(job.options.C);
  return {.terms = averaged_networks({decoder.network}),
          .c = decoder.c,
          .encoder = job.options.rescale_hidden == true
                         ? autoencoder.rescaled_encoder(decoder.network)
                         : autoencoder.encoder(decoder.network)};
}

}  // namespace ulmus
