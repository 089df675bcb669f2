#include "ulmus/partial_fit.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "features/fitted_cells.hpp"
#include "fit/finish.hpp"
#include "fit/fit_group.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/normalization.hpp"
#include "papers/methods.hpp"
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
  const Workspace workspace(job, samples, {targets}, {});
  auto [predictor, results] =
      fit_elm(job, named_elm(options), {workspace.rows().inputs()}, targets);
  std::get<Network>(predictor.terms[0].body).float64 = true;
  ModelData model = start_model(job, targets, samples.rows(), samples.rows());
  model.groups.push_back(group_model(job, workspace.rows(), std::move(predictor)));
  // This one stays only if the rows cannot be sampled.
  model.calibration = model.kind().calibrate(job, targets, results);
  return model;
}

// No batch knows all values, so they are not standardised.
Matrix<double> ridge_targets(const Targets& targets) {
  return targets.task() == Task::classify ? materialize<double>(TargetRows(targets))
                                          : targets.values();
}

// H'WH, and [H 1]'W[T 1]: the ones give the means that centre a regression's targets.
PartialState batch_sums(const Context& context, const HiddenLayer& layer, const RowSource& inputs,
                        const Targets& targets) {
  const Matrix<double> t = ridge_targets(targets);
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

// Returns the factor of the equations.
Cholesky solve_output(const PartialState& sums, double c, bool centered, Network& network) {
  const Index h = network.output.rows();
  const Index m = network.output.cols();
  for (Index j = 0; j < m; ++j) {
    network.output_bias[j] = centered ? sums.cross(h, j) / sums.cross(h, m) : 0;
    for (Index k = 0; k < h; ++k) {
      network.output(k, j) = sums.cross(k, j) - sums.cross(k, m) * network.output_bias[j];
    }
  }
  auto factor = std::isinf(c) ? std::nullopt : Cholesky::factor(sums.gram, 1 / c);
  if (!factor) {
    fail({.code = MessageCode::needs_all_rows,
          .cause = phrase("partial_fit keeps only sums, so it needs a smaller {} than {}",
                          option("C"), c)});
  }
  factor->solve(network.output);
  return *std::move(factor);
}

// The columns of PartialState::sample. The label, as a result, is followed by the row's cells.
enum SampleColumn : std::uint8_t { hash_column, weight_column, label_column };

// Keeps the distinct rows of lowest hash, a fair sample for the estimate and the profile. Copies
// add to a row's weight, so a further pass over the same rows is held out with them. Texts and
// images have no cells to keep, and rows too wide for a profile would outweigh the sums.
Matrix<double> updated_sample(const Matrix<double>& sample, const ModelData& model,
                              const Samples& samples, const Targets& targets) {
  constexpr std::size_t max_sampled_rows = 200;
  const std::vector<Column>& columns = model.groups[0].input.columns;
  const Index width = label_column + targets.n_outputs() + std::ssize(columns);
  if (!sample.empty() && sample.cols() != width) fail("the state does not come from partial_fit");
  Matrix<double> updated(0, width);
  if (std::ranges::any_of(columns, has_content) || std::ssize(columns) > max_profiled_columns)
    return updated;
  std::map<double, std::vector<double>> kept;
  for (Index i = 0; i < sample.rows(); ++i)
    kept[sample(i, hash_column)].assign(sample.row(i).begin(), sample.row(i).end());
  const FittedCells cells(samples, columns);
  for (Index row = 0; row < samples.rows(); ++row) {
    std::vector<double> entry(width);
    std::ranges::copy(given_results(targets, {&row, 1}).flat(), &entry[label_column]);
    cells.read(row, std::span(entry).last(columns.size()));
    std::uint64_t hash = model.options.seed;
    for (const double value : entry)
      hash = mix_bits(hash ^ std::bit_cast<std::uint64_t>(value)) + 1;
    const double key = entry[hash_column] = static_cast<double>(hash >> 11U);
    kept.try_emplace(key, std::move(entry)).first->second[weight_column] +=
        weight_of(targets.weights, row);
    if (kept.size() > max_sampled_rows) kept.erase(std::prev(kept.end()));
  }
  for (const auto& [key, entry] : kept) append_rows({entry.data(), 1, width}, updated);
  return updated;
}

// Each sampled row's result from the fit that leaves it out, by its leverage under the `factor`.
Model finish_on_sample(const Job& job, ModelData model, const Targets& like,
                       const Matrix<double>& sample, const Cholesky& factor) {
  const Index m = like.n_outputs();
  const Matrix<double> labels = converted<double>(sample.view().col_range(label_column, m));
  Targets targets{ValueTargets{labels}};
  if (model.classifies()) targets.kind = highest_classes(labels, like.classes());
  if (const auto* tags = std::get_if<TagTargets>(&like.kind))
    targets.kind = TagTargets{{labels}, tags->names, tags->type};
  const auto& [input, predictor, support] = model.groups[0];
  const Samples rows(sample.view().col_range(label_column + m, std::ssize(input.columns)),
                     input.columns);
  RowResults results;
  const InputMap map = input;  // The model is moved while the rows are in use.
  const MappedRows mapped(rows, map);
  if (sample.rows() > 0) {
    std::vector<double> leverages = factor.inverse_forms(
        Neurons<double>(predictor.bodies<Network>()[0]->layer).apply_all(mapped.inputs()));
    for (Index i = 0; i < sample.rows(); ++i) leverages[i] *= sample(i, weight_column);
    Matrix<double> outputs = predictor_outputs(job.context, predictor, mapped.inputs());
    hold_out(ridge_targets(targets), leverages, outputs);
    if (model.classifies()) softmax_rows(predictor.inverse_temperature, outputs);
    // A class's only label tests nothing. In a sample, it is seldom the only one.
    const std::vector<Index> tested =
        model.n_samples > sample.rows() ? all_indices(sample.rows()) : testable_rows(targets);
    results.held_out = {tested, take(outputs, tested)};
  }
  return finish_model(job, std::move(model), rows, std::array{&mapped}, {targets},
                      std::move(results))
      .model;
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
  ModelData model = state.model ? state.model->data() : first_model(call.job(), samples, targets);
  auto& [input, predictor, support] = model.groups[0];
  if (state.model && (!predictor.c || predictor.bodies<Network>().empty()))
    fail("the state does not come from partial_fit");
  auto& network = std::get<Network>(predictor.terms[0].body);
  if (labels.classes != model.classes || targets.n_outputs() != network.output.cols()) {
    fail("the batch's classes or outputs differ from the first batch's");
  }

  const MappedRows rows(samples, input);
  PartialState next = batch_sums(context, network.layer, rows.inputs(), targets);
  if (state.model) {
    if (state.gram.flat().size() != next.gram.flat().size() ||
        state.cross.flat().size() != next.cross.flat().size()) {
      fail("the state does not come from partial_fit");
    }
    axpy<double>(1, state.gram.flat(), next.gram.flat());
    axpy<double>(1, state.cross.flat(), next.cross.flat());
  }
  const Cholesky factor = solve_output(next, predictor.c.value(), !model.classifies(), network);

  support.radius = std::max(support.radius, farthest_distance(rows.features(), support.center));
  model.n_labeled = model.n_samples = (state.model ? model.n_samples : 0) + samples.rows();
  next.sample = updated_sample(state.sample, model, samples, targets);
  next.model = finish_on_sample(call.job(), std::move(model), targets, next.sample, factor);
  state = std::move(next);
  return call.finish();
}

}  // namespace ulmus
