#include "core/execution.hpp"
#include "core/messages.hpp"
#include "model/model_data.hpp"

namespace ulmus {

Model::Model(std::shared_ptr<const ModelData> data) : data_(std::move(data)) {}

const std::vector<std::string>& Model::classes() const { return data_->classes; }
const std::vector<double>& Model::thresholds() const { return data_->calibration.thresholds; }
LabelType Model::label_type() const { return data_->label_type; }
const std::string& Model::target_name() const { return data_->target_name; }
const std::vector<Column>& Model::columns() const { return data_->columns; }
const Options& Model::options() const { return data_->options; }

ModelInfo Model::info() const {
  const auto& [input, predictor, support] = data_->groups[0];
  const auto kernels = predictor.bodies<Kernels>();
  const auto networks = predictor.bodies<Network>();
  Index n_hidden = kernels.empty() ? 0 : kernels[0]->layer.centers.rows();
  if (!networks.empty()) n_hidden = networks[0]->layer.size();
  Index n_trees = 0;
  for (const Trees* trees : predictor.bodies<Trees>()) n_trees += std::ssize(trees->roots);
  return {.format_version = data_->format_version,
          .n_samples = data_->n_samples,
          .n_labeled = data_->n_labeled,
          .n_features = input.tabular ? input.n_inputs() : std::ssize(input.scaling.factor),
          .n_components = input.projection ? input.projection->directions.cols() : 0,
          .n_networks = std::ssize(networks) + std::ssize(kernels),
          .n_hidden = n_hidden,
          .n_outputs = predictor.n_outputs(),
          .activation = activation_names(predictor),
          .C = predictor.c,
          .is_autoencoder = predictor.encoder.has_value(),
          .n_trees = n_trees};
}

std::vector<std::int32_t> Model::predict(const Samples& samples, const Context& context) const {
  if (!thresholds().empty())
    fail("this model predicts tags; compare predict_proba with thresholds");
  return most_probable(predict_proba(samples, context));
}

Matrix<double> Model::predict_proba(const Samples& samples, const Context& context) const {
  if (data_->classes.empty()) fail("this model predicts values, not classes; use predict_values");
  return model_results(context, *this, samples);
}

Matrix<double> Model::predict_values(const Samples& samples, const Context& context) const {
  require_predictor(*data_);
  const ThreadScope threads(context);
  if (data_->calibration.is_nonnegative) return model_results(context, *this, samples);
  if (data_->groups.size() > 1) return fused_scores(context, *data_, samples);
  const auto& [input, predictor, support] = data_->groups[0];
  return predictor_outputs(context, predictor, MappedRows(samples, input).inputs());
}

Matrix<double> Model::transform(const Samples& samples, const Context& context) const {
  require_predictor(*data_);
  const ThreadScope threads(context);
  const auto& [input, predictor, support] = data_->groups[0];
  const MappedRows rows(samples, input);
  const auto networks = predictor.bodies<Network>();
  if (networks.empty()) {
    const auto kernels = predictor.bodies<Kernels>();
    Matrix<double> inputs = materialize<double>(rows.inputs());
    return kernels.empty() ? inputs : MaternNeurons(kernels[0]->layer)(inputs);
  }
  const HiddenLayer& layer = predictor.encoder ? *predictor.encoder : networks[0]->layer;
  if (predictor.layers.empty()) return Neurons<double>(layer).apply_all(rows.inputs());
  const Matrix<double> lower = lower_outputs(predictor.layers, rows.inputs());
  return Neurons<double>(layer).apply_all(MatrixRows<double>(lower));
}

}  // namespace ulmus
