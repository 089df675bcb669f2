#include "methods/selm.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/sparse_products.hpp"
#include "methods/pretrained.hpp"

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
              const SparseMatrix& weights, const Labels& labels)
      : as_written_(job.options.formulation == Formulation::paper),
        weights_(labels.weights),
        hidden_(Neurons<double>(layer).apply_all(inputs)),
        targets_(materialize<double>(TargetRows(labels))),
        smoothed_(hidden_.rows(), hidden_.cols()) {
    multiply_sparse(transposed(laplacian(weights)), hidden_, smoothed_);
    if (!as_written_) smoothed_ = product<double>(hidden_, Op::transpose, smoothed_, Op::plain);
  }

  Matrix<double> solve(Setting setting, const std::vector<Index>& labeled) const {
    return as_written_ ? paper(setting.smoothness, labeled) : objective(setting, labeled);
  }

  Matrix<double> outputs(const Matrix<double>& output, std::span<const Index> rows) const {
    return product<double>(take(hidden_, rows), Op::plain, output, Op::plain);
  }

 private:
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

  Matrix<double> objective(Setting setting, const std::vector<Index>& labeled) const {
    const Matrix<double> hidden = take(hidden_, labeled);
    Matrix<double> weighted = hidden;
    for (Index i = 0; i < weighted.rows(); ++i) {
      for (double& value : weighted.row(i)) value *= weight_of(weights_, labeled[i]);
    }
    Matrix<double> system = smoothed_;
    gemm<double>(weighted, Op::transpose, hidden, Op::plain, system, 1, setting.smoothness);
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

HiddenLayer selm_layer(const Job& job, LayerShape shape, const RowSource& inputs, Index n_outputs) {
  Random random(job.options.seed, Stream::neurons);
  if (!job.options.pretrain) return draw_layer(job, shape, inputs, n_outputs, random);
  Autoencoder autoencoder(job, shape, inputs, random);
  return autoencoder.encoder(autoencoder.fit(job.options.C).network);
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
  std::pair<double, double> badness;  // Errors first, then the loss.
  double sharpness = usual_sharpness;
};

Trial try_setting(const GraphSystem& system, Setting setting, const Labels& labels,
                  const std::vector<std::vector<Index>>& folds, Progress& progress) {
  std::vector<Index> tested;
  Matrix<double> held_out(0, n_outputs(labels));
  for (const std::vector<Index>& fold : folds) {
    const Matrix<double> outputs =
        system.outputs(system.solve(setting, labeled_rows(hiding(labels, fold))), fold);
    held_out.reshape(held_out.rows() + outputs.rows(), held_out.cols());
    copy_into(outputs.view(), held_out.view().row_range(std::ssize(tested), outputs.rows()));
    tested.insert(tested.end(), fold.begin(), fold.end());
    progress.advance();
  }
  Trial trial{setting, {0, TargetRows(labels).loss(tested, held_out)}};
  if (is_regression(labels)) return trial;
  for (Index i = 0; i < held_out.rows(); ++i) {
    if (argmax(held_out.row(i)) != labels.indices[tested[i]]) ++trial.badness.first;
  }
  trial.sharpness = fit_inverse_temperature(held_out, one_hot(labels, tested), usual_sharpness);
  return trial;
}

}  // namespace

Predictor fit_selm(const Job& job, LayerShape shape, const RowSource& inputs, const Labels& labels,
                   const SparseMatrix& weights) {
  require_memory(job.context, 3 * bytes_of<double>(inputs.rows(), shape.n_hidden),
                 "the hidden layer's output", "lower --n-hidden or use --formulation propagate");
  Labels weighted = labels;
  weigh_classes(job.options.class_weight, weighted);
  HiddenLayer layer = selm_layer(job, shape, inputs, n_outputs(labels));
  const GraphSystem system(job, layer, inputs, weights, weighted);

  const auto folds = inner_folds(labels, job.options.seed);
  const std::vector<Setting> candidates = settings(job.options);
  Progress progress(job.context, "Solving", std::ssize(folds) * std::ssize(candidates));
  std::vector<Trial> trials(candidates.size());
  std::ranges::transform(candidates, trials.begin(), [&](Setting setting) {
    return try_setting(system, setting, weighted, folds, progress);
  });
  const Trial best = std::ranges::min(trials, {}, &Trial::badness);
  if (job.options.smoothness.size() > 1)
    job.note("Chose --smoothness {}.", best.setting.smoothness);

  Predictor predictor{.inverse_temperature = best.sharpness};
  predictor.networks.push_back(TargetRows(weighted).network(
      std::move(layer), system.solve(best.setting, labeled_rows(labels)), true));
  if (job.options.formulation == Formulation::objective) predictor.c = best.setting.c;
  return predictor;
}

}  // namespace ulmus
