#include "ulmus/partial_fit.hpp"

#include <cmath>
#include <memory>

#include "core/arrays.hpp"
#include "core/job.hpp"
#include "learners/elm/output_weights.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "model/model_data.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

ModelData first_model(const Job& job, const Samples& samples, const Targets& targets) {
  const Options& options = job.options;
  validate(options);
  refuse(options.method != Method::elm || options.ensemble != Ensemble::none ||
             options.class_weight != ClassWeight::none,
         "partial_fit needs {}, with no {} or {}", option("method", "elm"), option("ensemble"),
         option("class_weight"));
  refuse(options.task == Task::multilabel, "partial_fit takes one class for each row, and no tags");
  ModelData model = blank_model(options, targets);
  const InputMap map = fit_input_map(job, samples, targets.weights, {});
  const MappedRows rows(samples, map);
  set_input(rows, model);
  Random random(options.seed, Stream::neurons);
  HiddenLayer layer = draw_layer(job, layer_shape(options, usual_layer), {rows.inputs()},
                                 targets.n_outputs(), random);
  const Examples examples{
      {rows.inputs()}, targets, draw_validation_rows(testable_rows(targets), options)};
  TrainedNetwork trained = fit_output(job, std::move(layer), examples, options.C);
  trained.network.float64 = true;
  model.predictor = {
      .networks = {std::move(trained.network)},
      .inverse_temperature = calibrate_outputs(targets, examples.validation_rows, trained.held_out),
      .c = trained.c};
  return model;
}

// H'WH, and [H 1]'W[T 1]: the ones give the means that centre a regression's targets.
PartialState batch_sums(const Context& context, const HiddenLayer& layer, const RowSource& inputs,
                        const Targets& targets) {
  // No batch knows all values, so they are not standardised.
  const Matrix<double> t = match(
      targets.kind,
      [&](const ClassTargets& /*classes*/) { return materialize<double>(TargetRows(targets)); },
      [](const ValueTargets& given) { return given.values; });
  const MatrixRows<double> target_rows(t);
  NormalEquations sums = accumulate(context, {layer, inputs, target_rows, targets.weights}, true);
  const Index h = layer.size();
  const Index m = t.cols();
  Matrix<double> cross(h + 1, m + 1);
  copy_into(sums.cross.view(), cross.view());
  for (Index k = 0; k < h; ++k) cross(k, m) = sums.hidden_sum[k];
  for (Index i = 0; i < t.rows(); ++i) {
    axpy<double>(weight_of(targets.weights, i), t.row(i), cross.row(h).first(m));
    cross(h, m) += weight_of(targets.weights, i);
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
  if (!factor) {
    fail({.code = MessageCode::needs_all_rows,
          .cause = phrase("partial_fit keeps only sums, so it needs a smaller {} than {}",
                          option("C"), c)});
  }
  factor->solve(network.output);
}

}  // namespace

Summary partial_fit(const Context& context, const Samples& samples, const Labels& labels,
                    const Options& options, PartialState& state) {
  Call call(context, options);
  const Targets targets =
      targets_of(labels, state.model ? state.model->options().task : options.task, samples.rows());
  if (samples.rows() == 0 || !unlabeled_rows(targets).empty() ||
      std::ranges::count(targets.weights, 0) > 0) {
    fail("partial_fit needs rows that all have a label and a weight above zero");
  }
  const auto model = std::make_shared<ModelData>(
      state.model ? state.model->data() : first_model(call.job(), samples, targets));
  Network& network = model->predictor.networks[0];
  if (labels.classes != model->classes || targets.n_outputs() != network.output.cols()) {
    fail("the batch's classes or outputs differ from the first batch's");
  }

  const MappedRows rows(samples, model->input);
  PartialState next = batch_sums(context, network.layer, rows.inputs(), targets);
  if (state.model) {
    if (!model->predictor.c || state.gram.flat().size() != next.gram.flat().size() ||
        state.cross.flat().size() != next.cross.flat().size()) {
      fail("the state does not come from partial_fit");
    }
    axpy<double>(1, state.gram.flat(), next.gram.flat());
    axpy<double>(1, state.cross.flat(), next.cross.flat());
  }
  solve_output(next, *model->predictor.c, model->classes.empty(), network);

  Support& support = model->support;
  support.radius = std::max(support.radius, farthest_distance(rows.features(), support.center));
  model->n_labeled = model->n_samples += samples.rows();
  next.model = Model(model);
  state = std::move(next);
  return call.finish();
}

}  // namespace ulmus
