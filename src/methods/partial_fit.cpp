#include "ulmus/partial_fit.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/tile.hpp"
#include "methods/elm.hpp"
#include "methods/preparation.hpp"

namespace ulmus {
namespace {

ModelData first_model(const Job& job, const Samples& samples, const Labels& labels) {
  const Options& options = job.options;
  validate(options);
  if (options.method != Method::elm || options.ensemble != Ensemble::none ||
      options.class_weight != ClassWeight::none) {
    fail<OptionError>("partial_fit needs --method elm, with no --ensemble or --class-weight");
  }
  ModelData model{.options = options,
                  .input = fit_input_map(job, samples, labels.weights, {}),
                  .classes = labels.classes,
                  .label_type = labels.type,
                  .target_name = labels.name};
  const MappedRows rows(samples, model.input);
  model.support = fit_support(rows.features());
  Random random(options.seed, Stream::neurons);
  HiddenLayer layer =
      draw_layer(job, layer_shape(options, usual_layer), rows.inputs(), n_outputs(labels), random);
  const Examples examples{rows.inputs(), labels, draw_probes(testable_rows(labels), options)};
  TrainedNetwork trained = fit_output(job, std::move(layer), examples, options.C);
  model.predictor = {.networks = {std::move(trained.network)}, .c = trained.c};
  model.predictor.networks[0].float64 = true;
  if (!is_regression(labels)) {
    model.predictor.inverse_temperature = fit_inverse_temperature(
        trained.held_out, one_hot(labels, examples.validation_rows), usual_sharpness);
  }
  return model;
}

// H'WH, and [H 1]'W[T 1]: the ones give the means that centre a regression's targets.
PartialState batch_sums(const Context& context, const HiddenLayer& layer, const RowSource& inputs,
                        const Labels& labels) {
  const Matrix<double> targets =
      is_regression(labels) ? labels.values : materialize<double>(TargetRows(labels));
  const MatrixRows<double> target_rows(targets);
  NormalEquations sums = accumulate(context, {layer, inputs, target_rows, labels.weights}, true);
  const Index h = layer.size();
  const Index m = targets.cols();
  Matrix<double> cross(h + 1, m + 1);
  copy_into(sums.cross.view(), cross.view());
  for (Index k = 0; k < h; ++k) cross(k, m) = sums.hidden_sum[k];
  for (Index i = 0; i < targets.rows(); ++i) {
    axpy<double>(weight_of(labels.weights, i), targets.row(i), cross.row(h).first(m));
    cross(h, m) += weight_of(labels.weights, i);
  }
  return {{}, std::move(sums.gram), std::move(cross)};
}

void solve_output(const PartialState& sums, double c, bool centered, Network& network) {
  const Index h = network.output.rows();
  const Index m = network.output.cols();
  for (Index j = 0; j < m; ++j) {
    network.output_bias[j] = centered ? sums.cross(h, j) / sums.cross(h, m) : 0;
    for (Index k = 0; k < h; ++k) {
      network.output(k, j) = sums.cross(k, j) - sums.cross(k, m) * network.output_bias[j];
    }
  }
  const auto factor = std::isinf(c) ? std::nullopt : Cholesky::factor(sums.gram, 1 / c);
  if (!factor)
    fail<OptionError>("partial_fit keeps only sums, so it needs a smaller --C than {}", c);
  factor->solve(network.output);
}

}  // namespace

Summary partial_fit(const Context& context, const Samples& samples, const Labels& labels,
                    const Options& options, PartialState& state) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  check_labels(labels, state.model ? state.model->options().task : options.task, samples.rows());
  if (samples.rows() == 0 || std::ssize(labeled_rows(labels)) < samples.rows() ||
      std::ranges::count(labels.weights, 0) > 0) {
    fail("partial_fit needs rows that all have a label and a weight above zero");
  }
  Summary summary;
  const auto model = std::make_shared<ModelData>(
      state.model ? state.model->data()
                  : first_model({context, options, summary}, samples, labels));
  Network& network = model->predictor.networks[0];
  if (labels.classes != model->classes || n_outputs(labels) != network.output.cols()) {
    fail("the batch's classes or outputs differ from the first batch's");
  }
  const MappedRows rows(samples, model->input);
  PartialState next = batch_sums(context, network.layer, rows.inputs(), labels);
  if (state.model) {
    if (!model->predictor.c || state.gram.flat().size() != next.gram.flat().size() ||
        state.cross.flat().size() != next.cross.flat().size()) {
      fail("the state does not come from partial_fit");
    }
    axpy<double>(1, state.gram.flat(), next.gram.flat());
    axpy<double>(1, state.cross.flat(), next.cross.flat());
  }
  solve_output(next, *model->predictor.c, is_regression(labels), network);
  Support& support = model->support;
  const double farthest = std::ranges::max(squared_distances(rows.features(), support.center));
  support.radius = std::max(support.radius, std::sqrt(farthest));
  model->n_labeled = model->n_samples += samples.rows();
  next.model = Model(model);
  state = std::move(next);
  summary.seconds = stopwatch.seconds();
  return summary;
}

}  // namespace ulmus
