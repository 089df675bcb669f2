#include "methods/targets.hpp"

#include "core/arrays.hpp"
#include "trust/splits.hpp"

namespace ulmus {

TargetRows::TargetRows(const Labels& labels, std::span<const ColumnStatistics> known)
    : labels_(labels), mean_(cols(), 0), deviation_(cols(), 1) {
  if (!is_regression(labels)) return;
  std::vector<ColumnStatistics> columns(known.begin(), known.end());
  if (known.empty()) columns = column_statistics(MatrixRows<double>(labels.values), labels.weights);
  for (Index j = 0; j < n_outputs(labels); ++j) {
    mean_[j] = columns[j].mean;
    if (std::isnormal(columns[j].deviation)) deviation_[j] = columns[j].deviation;
  }
}

void TargetRows::read(Index row, std::span<double> out) const {
  if (!labels_.is_labeled(row)) {
    std::ranges::fill(out, 0);
  } else if (is_regression(labels_)) {
    for (Index j = 0; j < cols(); ++j) out[j] = (labels_.values(row, j) - mean_[j]) / deviation_[j];
  } else {
    std::ranges::fill(out, -1);
    out[labels_.indices[row]] = 1;
  }
}

Network TargetRows::network(HiddenLayer layer, Matrix<double> output, bool float64) const {
  for (Index i = 0; i < output.rows(); ++i) {
    for (Index j = 0; j < cols(); ++j) output(i, j) *= deviation_[j];
  }
  return {std::move(layer), std::move(output), mean_, float64};
}

double TargetRows::loss(std::span<const Index> rows, const Matrix<double>& outputs) const {
  std::vector<double> target(cols());
  double total = 0;
  double total_weight = 0;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    read(rows[i], target);
    const double weight = weight_of(labels_.weights, rows[i]);
    for (Index j = 0; j < cols(); ++j) {
      const bool beyond = !is_regression(labels_) && outputs(i, j) * target[j] > 1;
      total += beyond ? 0 : weight * square(outputs(i, j) - target[j]);
    }
    total_weight += weight;
  }
  return total_weight > 0 ? total / total_weight : 0;
}

Matrix<double> one_hot(const Labels& labels, std::span<const Index> rows) {
  Matrix<double> shares(std::ssize(rows), n_outputs(labels));
  for (Index i = 0; i < shares.rows(); ++i) shares(i, labels.indices[rows[i]]) = 1;
  return shares;
}

std::vector<Index> testable_rows(const Labels& labels) {
  std::vector<Index> rows;
  for (const std::vector<Index>& group : rows_by_class(labels)) {
    if (group.size() > 1) rows.insert(rows.end(), group.begin(), group.end());
  }
  std::ranges::sort(rows);
  return rows;
}

std::vector<std::vector<Index>> inner_folds(const Labels& labels, std::uint64_t seed) {
  const std::vector<Index> testable = testable_rows(labels);
  if (testable.empty()) return {};
  Random random(seed, Stream::folds);
  return stratified_folds(hiding(labels, without(labeled_rows(labels), testable)), 5, random);
}

std::vector<Index> contradicted_rows(const Labels& labels, const Matrix<double>& probabilities) {
  std::vector<Index> rows = labeled_rows(labels);
  std::erase_if(rows, [&](Index row) {
    const double best = std::ranges::max(probabilities.row(row));
    return best < 0.5 || best < 20 * probabilities(row, labels.indices[row]);
  });
  return rows;
}

std::vector<double> class_weights(ClassWeight scheme, std::span<const double> sizes) {
  std::vector<double> weights(sizes.size(), 1);
  if (scheme == ClassWeight::none) return weights;
  const double mean_size = sum(sizes) / static_cast<double>(sizes.size());
  std::ranges::transform(sizes, weights.begin(), [&](double size) {
    return (scheme == ClassWeight::golden && size > mean_size ? 0.618 : 1) / size;
  });
  return weights;
}

void weigh_classes(ClassWeight scheme, Labels& labels) {
  if (scheme == ClassWeight::none) return;
  const std::vector<double> weights = class_weights(scheme, class_sizes(labels));
  labels.weights.resize(labels.rows(), 1);
  for (const Index row : labeled_rows(labels)) labels.weights[row] *= weights[labels.indices[row]];
}

}  // namespace ulmus
