#include <cmath>

#include "core/arrays.hpp"
#include "explain/effects.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

// Rows x inputs, by central differences. The step is long enough to cross a tree's splits.
Matrix<double> input_gradients(const Context& context, const ModelData& model,
                               const Matrix<double>& inputs,
                               std::span<const std::int32_t> outputs) {
  const Index width = inputs.cols();
  std::vector<double> steps(inputs.rows());
  Matrix<double> moved(2 * width * inputs.rows(), width);
  for (Index at = 0; at < moved.rows(); ++at) {
    const Index i = at / (2 * width);
    steps[i] = std::sqrt(squared_norm<double>(inputs.row(i)) / static_cast<double>(width)) / 4;
    std::ranges::copy(inputs.row(i), moved.row(at).begin());
    moved(at, at / 2 % width) += at % 2 == 0 ? steps[i] : -steps[i];
  }
  Matrix<double> results =
      predictor_outputs(context, model.groups[0].predictor, MatrixRows<double>(moved));
  model.calibration.apply(results);
  if (model.classifies() && !model.groups[0].predictor.votes)
    softmax_rows(model.groups[0].predictor.inverse_temperature, results);
  Matrix<double> gradients(inputs.rows(), width);
  for (Index at = 0; at < moved.rows(); at += 2) {
    const Index i = at / (2 * width);
    const double rise = results(at, outputs[i]) - results(at + 1, outputs[i]);
    gradients.flat()[at / 2] = steps[i] > 0 ? rise / (2 * steps[i]) : 0;
  }
  return gradients;
}

}  // namespace

void gradient_effects(const Explained& explained, const VisitEffects& visit) {
  const ModelData& model = explained.model.data();
  const MappedRows rows(explained.samples, model.groups[0].input);
  const Matrix<double> directions =
      converted<double>(model.groups[0].input.projection.value().directions.view());
  const std::vector<Index> columns =
      EncodedRows(explained.samples, model.groups[0].input.columns).feature_columns();
  const Index chunk = tile_rows(directions.rows() + 2 * directions.cols() * directions.cols(), 256);
  Progress progress(explained.context, "Explaining", explained.samples.rows());
  RowEffects row{std::vector<double>(explained.cells.cols())};
  std::vector<double> features(directions.rows());
  serial_chunks(explained.samples.rows(), chunk, [&](Index first, Index count) {
    Matrix<double> inputs(count, directions.cols());
    read_rows(rows.inputs(), first, inputs.view());
    const Matrix<double> slopes =
        product<double>(input_gradients(without_progress(explained.context), model, inputs,
                                        explained.outputs.subspan(first, count)),
                        Op::plain, directions, Op::transpose);
    for (Index i = 0; i < count; ++i) {
      explained.cells.read(first + i, row.cells);
      rows.features().read(first + i, features);
      row.of_columns.assign(row.cells.size(), 0);
      for (Index f = 0; f < slopes.cols(); ++f)
        row.of_columns[columns[f]] +=
            slopes(i, f) * (features[f] - model.groups[0].support.center[f]);
      visit(row);
    }
    progress.advance(count);
  });
}

}  // namespace ulmus
