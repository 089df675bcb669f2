// One part's side of parts.hpp.
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/fail.hpp"
#include "learners/elm/normal_equations.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"
#include "methods/parts.hpp"
#include "methods/targets.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

void stack(MatrixView<const double> rows, Matrix<double>& onto) {
  if (rows.rows() == 0) return;
  const Index first = onto.rows();
  onto.reshape(first + rows.rows(), rows.cols());
  copy_into(rows, onto.view().row_range(first, rows.rows()));
}

// Totals: the rows, their weight, and each class's weight. Stacked: the part's labelled rows.
Answer count_part(const RowSource& features, const Labels& labels) {
  const auto n_rows = static_cast<double>(features.rows());
  Answer result{.statistics = statistics_table(column_statistics(features, labels.weights)),
                .stacked = Matrix<double>(1, 1, static_cast<double>(labeled_rows(labels).size())),
                .totals = {n_rows, labels.weights.empty() ? n_rows : sum(labels.weights)}};
  if (is_regression(labels)) {
    stack(statistics_table(column_statistics(MatrixRows<double>(labels.values), labels.weights)),
          result.statistics);
  } else {
    std::ranges::copy(class_sizes(labels), std::back_inserter(result.totals));
  }
  return result;
}

// Stacked: each row's columns, its weight, and its values or else its class and certainty.
Answer pick_rows(const Question& question, const std::vector<Column>& columns, const Part& part) {
  const EncodedRows encoded(part.samples, columns);
  const std::vector<Index> labeled = labeled_rows(part.labels);
  Answer result;
  for (const Index rank : question.ranks) {
    const Index own = rank - question.starts.at(part.number);
    if (own < 0 || own >= std::ssize(labeled)) continue;
    const Index row = labeled[own];
    std::vector<double> cells = decoded_row(encoded, columns, row);
    cells.push_back(weight_of(part.labels.weights, row));
    if (!is_regression(part.labels)) cells.push_back(part.labels.indices[row]);
    const MatrixView<const double> rest =
        is_regression(part.labels) ? part.labels.values.view() : part.certainty;
    if (rest.rows() > 0) std::ranges::copy(rest.row(row), std::back_inserter(cells));
    stack({cells.data(), 1, std::ssize(cells)}, result.stacked);
  }
  return result;
}

NormalEquations label_sums(const Context& context, const Network& network, const RowSource& inputs,
                           const Labels& all_labels, std::span<const double> scales) {
  const std::vector<Index> labeled = labeled_rows(all_labels);
  if (labeled.empty()) return {};
  Labels labels = take(all_labels, labeled);
  std::vector<ColumnStatistics> targets;
  if (is_regression(labels)) {
    const Index m = n_outputs(labels);
    for (Index j = 0; j < m; ++j)
      targets.push_back({.mean = scales[j], .deviation = scales[m + j]});
  } else {
    labels.weights.resize(labels.rows(), 1);
    for (Index i = 0; i < labels.rows(); ++i) labels.weights[i] *= scales[labels.indices[i]];
  }
  return accumulate(
      context,
      {network.layer, SelectedRows(inputs, labeled), TargetRows(labels, targets), labels.weights},
      network.float64);
}

// Totals: the rounding error.
Answer sum_part(const Context& context, const Question& question, const Part& part) {
  const ModelData& model = question.model.value().data();
  const Network& network = model.predictor.networks[0];
  const MappedRows rows(part.samples, model.input);
  NormalEquations sums =
      question.topic == Topic::label_sums
          ? label_sums(context, network, rows.inputs(), part.labels, question.target_scales)
          : accumulate(context, {network.layer, rows.inputs(), rows.inputs(), part.labels.weights},
                       network.float64);
  return {.gram = std::move(sums.gram),
          .cross = std::move(sums.cross),
          .totals = {sums.rounding_error},
          .farthest = std::ranges::max(squared_distances(rows.features(), model.support.center))};
}

void add_matrix(const Matrix<double>& part, Matrix<double>& total) {
  if (total.empty()) total.reshape(part.rows(), part.cols());
  axpy<double>(1, part.flat(), total.flat());
}

}  // namespace

Answer answer(const Context& context, const Question& question, const std::vector<Column>& columns,
              const Part& part) {
  const ThreadScope threads(context);
  check_labels(part.labels, is_regression(part.labels) ? Task::regress : Task::classify,
               part.samples.rows());
  if (std::ranges::count(part.labels.weights, 0) > 0) fail("every row needs a weight above zero");
  const EncodedRows encoded(part.samples, columns);
  if (question.topic == Topic::statistics) return count_part(encoded, part.labels);
  if (question.topic == Topic::root_statistics) return count_part(RootRows(encoded), part.labels);
  if (question.topic == Topic::rows) return pick_rows(question, columns, part);
  return sum_part(context, question, part);
}

void add_answer(const Answer& later, Answer& total) {
  if (total.statistics.empty()) {
    total.statistics = later.statistics;
  } else if (!later.statistics.empty()) {
    std::vector<ColumnStatistics> columns = statistics_from(total.statistics);
    std::ranges::transform(columns, statistics_from(later.statistics), columns.begin(), pooled);
    total.statistics = statistics_table(columns);
  }
  stack(later.stacked, total.stacked);
  add_matrix(later.gram, total.gram);
  add_matrix(later.cross, total.cross);
  total.totals.resize(std::max(total.totals.size(), later.totals.size()));
  axpy<double>(1, later.totals, total.totals);
  total.farthest = std::max(total.farthest, later.farthest);
}

}  // namespace ulmus
