#include <cmath>
#include <span>
#include <vector>

#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"
#include "graph/propagation/laplacian.hpp"
#include "learners/learner.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/sparse_products.hpp"
#include "papers/autoencoder.hpp"
#include "papers/methods.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

struct Setting {
  double smoothness;
  double c;
};

// The products that do not depend on which rows are labelled.
class GraphSystem {
 public:
  GraphSystem(const Job& job, const HiddenLayer& layer, const RowSource& inputs,
              const SparseMatrix& weights, const Targets& targets)
      : as_written_(job.options.formulation == Formulation::paper),
        weights_(targets.weights),
        hidden_(Neurons<double>(layer).apply_all(inputs)),
        targets_(materialize<double>(TargetRows(targets))),
        smoothed_(hidden_.rows(), hidden_.cols()) {
    add_sparse_product(transposed(laplacian(weights)), hidden_, smoothed_);
    if (!as_written_) smoothed_ = product<double>(hidden_, Op::transpose, smoothed_, Op::plain);
  }

  Matrix<double> solve(Setting setting, const std::vector<Index>& labeled) const {
    return as_written_ ? paper(setting.smoothness, labeled) : objective(setting, labeled);
  }

  Matrix<double> outputs(const Matrix<double>& output) const {
    return product<double>(hidden_, Op::plain, output, Op::plain);
  }

 private:
  // B = ((J + lambda L') H)^+ J T.
  Matrix<double> paper(double smoothness, const std::vector<Index>& labeled) const {
    const Index h = hidden_.cols();
    std::vector<double> mask(hidden_.rows());
    for (const Index row : labeled) mask[row] = weight_of(weights_, row);
    LeastSquares least_squares(hidden_.rows(), h, targets_.cols());
    serial_chunks(hidden_.rows(), 1024, [&](Index first, Index count) {
      Matrix<double> tile(count, h + targets_.cols());
      for (Index i = 0, row = first; i < count; ++i, ++row) {
        axpy<double>(mask[row], hidden_.row(row), tile.row(i).first(h));
        axpy<double>(smoothness, smoothed_.row(row), tile.row(i).first(h));
        axpy<double>(mask[row], targets_.row(row), tile.row(i).subspan(h));
      }
      least_squares.add(tile);
    });
    return least_squares.solve();
  }

  // (H'JH + lambda H'LH + I/C) B = H'JT.
  Matrix<double> objective(Setting setting, const std::vector<Index>& labeled) const {
    const Matrix<double> hidden = take(hidden_, labeled);
    Matrix<double> weighted = hidden;
    for (Index i = 0; i < weighted.rows(); ++i)
      scale_by(weight_of(weights_, labeled[i]), weighted.row(i));
    Matrix<double> system = product<double>(weighted, Op::transpose, hidden, Op::plain);
    axpy<double>(setting.smoothness, smoothed_.flat(), system.flat());
    Matrix<double> output =
        product<double>(weighted, Op::transpose, take(targets_, labeled), Op::plain);
    const auto factor =
        std::isinf(setting.c) ? std::nullopt : Cholesky::factor(system, 1 / setting.c);
    if (!factor) return minimum_norm_solution(system, output, 1e-13);
    factor->solve(output);
    return output;
  }

  bool as_written_;
  std::span<const double> weights_;
  Matrix<double> hidden_;
  Matrix<double> targets_;
  Matrix<double> smoothed_;  // L'H for the paper's formula, H'LH for the objective.
};

LayerShape selm_shape(const Options& options, Index n_rows) {
  if (options.formulation != Formulation::paper) return layer_shape(options, usual_layer);
  // Without a ridge, only a narrow layer keeps the fit from following the labels blindly.
  return layer_shape(options, {usual_layer.activation, std::clamp<Index>(n_rows / 10, 20, 200)});
}

// The layers for validation to choose among. The paper's, if any, is the first.
std::vector<HiddenLayer> selm_layers(const Job& job, LayerShape shape, const RowSource& inputs,
                                     Index n_outputs) {
  Random random(job.options.seed, Stream::neurons);
  if (!job.options.pretrain) return {draw_layer(job, shape, {inputs}, n_outputs, random)};
  Autoencoder autoencoder(job, shape, {inputs}, random);
  std::vector<HiddenLayer> layers;
  if (tries_paper_encoder(job.options))
    layers.push_back(autoencoder.encoder(autoencoder.fit(job.options.C).network));
  if (!tries_rescaled_encoder(job.options)) return layers;
  for (const double& c : autoencoder.rescaled_cs())
    layers.push_back(autoencoder.rescaled_encoder(autoencoder.fit({&c, 1}).network));
  return layers;
}

std::vector<Setting> settings(const Options& options) {
  std::vector<double> cs = options.C.empty() ? std::vector<double>{1, 0.01, 100, 1e4} : options.C;
  if (options.formulation == Formulation::paper) cs = {infinity};
  std::vector<Setting> all;
  for (const double smoothness : options.smoothness) {
    for (const double c : cs) all.push_back({smoothness, c});
  }
  return all;
}

struct Trial {
  Setting setting;
  std::pair<Index, double> errors_then_loss;
  double inverse_temperature;
  HeldOut held_out;
  // Which of the layers it had, and its output weights from all the labels.
  std::size_t layer = 0;
  Matrix<double> output{};
};

Trial try_setting(const Job& job, const GraphSystem& system, Setting setting,
                  const RowSource& inputs, const Targets& targets) {
  // The scores are in the units of TargetRows.
  const Learner learner = transductive_learner([&](const Job& /*job*/, const Problem& problem) {
    return system.outputs(system.solve(setting, labeled_rows(problem.targets)));
  });
  const CrossValidation result =
      cross_validate(job, {&learner, 1}, {inputs}, targets, inner_folds(targets, job.options.seed));
  const Matrix<double>& scores = result.scores[0];
  const TargetRows rows(targets);
  const double inverse_temperature = calibrate_outputs(targets, result.rows, scores);
  return {setting,
          {count_errors(targets, result.rows, scores), rows.loss(result.rows, scores)},
          inverse_temperature,
          HeldOut{result.rows, rows.results(scores, inverse_temperature)}};
}

}  // namespace

GroupFit fit_selm(const Job& job, const RowSource& inputs, const Targets& targets,
                  const SparseMatrix& weights) {
  const LayerShape shape = selm_shape(job.options, inputs.rows());
  require_memory(job.context, 3 * bytes_of<double>(inputs.rows(), shape.n_hidden),
                 "the hidden layer's output",
                 {phrase("lower {}", option("n_hidden")),
                  phrase("use {}", option("formulation", "propagate"))});
  const Targets weighted = class_weighted(job.options.class_weight, targets);
  std::vector<HiddenLayer> layers = selm_layers(job, shape, inputs, targets.n_outputs());
  std::vector<Trial> trials;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const GraphSystem system(job, layers[k], inputs, weights, weighted);
    std::vector<Trial> of_layer;
    for (const Setting setting : settings(job.options))
      of_layer.push_back(try_setting(job, system, setting, inputs, weighted));
    Trial& trial = trials.emplace_back(std::ranges::min(of_layer, {}, &Trial::errors_then_loss));
    trial.layer = k;
    trial.output = system.solve(trial.setting, labeled_rows(targets));
  }
  const Trial best = std::ranges::min(trials, {}, &Trial::errors_then_loss);
  if (job.options.pretrain) note_encoder(job, best.layer > 0);
  if (job.options.smoothness.size() > 1)
    job.note("Chose {}.", option("smoothness", number_text(best.setting.smoothness)));

  Predictor predictor{.inverse_temperature = best.inverse_temperature};
  predictor.terms = averaged_networks(
      {TargetRows(weighted).network(std::move(layers[best.layer]), best.output, true)});
  if (job.options.formulation == Formulation::objective) predictor.c = best.setting.c;
  return {std::move(predictor), RowResults{best.held_out}};
}

}  // namespace ulmus
