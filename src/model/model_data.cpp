#include "model/model_data.hpp"

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "learners/fused_results.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Gives each row 1 for its cluster, or NaN if nothing favours any of several.
void choose_clusters(Matrix<double>& scores) {
  for (Index i = 0; i < scores.rows(); ++i) {
    const std::span<double> row = scores.row(i);
    const Index best = argmax(row);
    const bool is_flat = row.size() > 1 && std::ranges::min(row) == row[best];
    std::ranges::fill(row, is_flat ? not_a_number : 0);
    row[best] += 1;
  }
}

}  // namespace

void require_predictor(const ModelData& model) {
  if (!model.can_predict) fail("transduce() leaves no model for new rows; use label()");
}

std::vector<Column> joined_columns(const std::vector<GroupModel>& groups) {
  std::vector<Column> columns = groups[0].input.columns;
  for (const GroupModel& other : std::span(groups).subspan(1)) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // The group that keeps a text's boilerplate lacks the encoder that another needs.
      const Column& column = other.input.columns[j];
      if (is_used(column) && (!is_used(columns[j]) || !column.keeps_boilerplate))
        columns[j] = column;
    }
  }
  return columns;
}

void to_probabilities(const GroupModel& group, std::span<const double> distances,
                      Matrix<double>& outputs) {
  if (!group.predictor.votes) softmax_rows(group.predictor.inverse_temperature, outputs);
  shrink_outliers(group.support, distances, outputs);
}

Matrix<double> group_results(const Context& context, const GroupModel& group,
                             const MappedRows& rows, bool classifies) {
  Matrix<double> results = predictor_outputs(context, group.predictor, rows.inputs());
  if (!classifies) return results;
  to_probabilities(group, squared_distances(rows.features(), group.support.center), results);
  flatten_rows(rows.blank_rows(), results);
  return results;
}

Matrix<double> fused_scores(const ModelData& model, std::vector<Matrix<double>> results) {
  Matrix<double> scores(results[0].rows(), results[0].cols());
  for (Index i = 0; i < scores.rows(); ++i) axpy<double>(1, model.group_bias, scores.row(i));
  for (std::size_t k = 0; k < results.size(); ++k) {
    axpy<double>(model.group_weights[k],
                 fusion_scores(std::move(results[k]), model.classifies()).flat(), scores.flat());
  }
  return scores;
}

Matrix<double> fused_scores(const Context& context, const ModelData& model,
                            const Samples& samples) {
  const auto of_group = [&](const GroupModel& group) {
    return group_results(context, group, MappedRows(samples, group.input), model.classifies());
  };
  return fused_scores(model, transformed(model.groups, of_group));
}

Matrix<double> model_results(const Context& context, const Model& model, const Samples& samples) {
  const ThreadScope threads(context);
  const ModelData& data = model.data();
  require_predictor(data);
  const bool is_fused = data.groups.size() > 1;
  const GroupModel& first = data.groups[0];
  Matrix<double> results =
      is_fused ? fused_scores(context, data, samples)
               : group_results(context, first, MappedRows(samples, first.input), data.classifies());
  if (is_fused && data.classifies()) softmax_rows(1, results);
  data.calibration.apply(results);
  if (data.is_clustering) choose_clusters(results);
  return results;
}

}  // namespace ulmus
