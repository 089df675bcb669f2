#include "learners/elm/target_rows.hpp"

#include "core/arrays.hpp"
#include "linalg/normalization.hpp"
#include "trust/calibration.hpp"

namespace ulmus {

TargetRows::TargetRows(const Targets& targets, std::span<const ColumnStatistics> known)
    : targets_(targets), mean_(cols(), 0), deviation_(cols(), 1) {
  const auto standardize = [&](const ValueTargets& quantities) {
    std::vector<ColumnStatistics> columns(known.begin(), known.end());
    if (known.empty())
      columns = column_statistics(MatrixRows<double>(quantities.values), targets.weights);
    for (Index j = 0; j < cols(); ++j) {
      mean_[j] = columns[j].mean;
      // Standardised, the rarest tags would choose the ridge for all.
      if (targets.task() == Task::regress && std::isnormal(columns[j].deviation))
        deviation_[j] = columns[j].deviation;
    }
  };
  match(targets.kind, standardize, [](const ClassTargets& /*classes*/) {});
}

void TargetRows::read(Index row, std::span<double> out) const {
  if (!targets_.is_labeled(row)) {
    std::ranges::fill(out, 0);
    return;
  }
  match(
      targets_.kind,
      [&](const ClassTargets& classes) {
        std::ranges::fill(out, -1);
        out[classes.indices[row]] = 1;
      },
      [&](const ValueTargets& quantities) {
        for (Index j = 0; j < cols(); ++j)
          out[j] = (quantities.values(row, j) - mean_[j]) / deviation_[j];
      });
}

Network TargetRows::network(HiddenLayer layer, Matrix<double> output, bool float64) const {
  for (Index i = 0; i < output.rows(); ++i) {
    for (Index j = 0; j < cols(); ++j) output(i, j) *= deviation_[j];
  }
  return {std::move(layer), std::move(output), mean_, float64};
}

Matrix<double> TargetRows::results(Matrix<double> outputs, double inverse_temperature) const {
  const auto in_units = [&](const ValueTargets& /*quantities*/) {
    for (Index i = 0; i < outputs.rows(); ++i) {
      for (Index j = 0; j < cols(); ++j) outputs(i, j) = mean_[j] + deviation_[j] * outputs(i, j);
    }
  };
  match(targets_.kind, in_units,
        [&](const ClassTargets& /*classes*/) { softmax_rows(inverse_temperature, outputs); });
  return outputs;
}

double TargetRows::loss(std::span<const Index> rows, const Matrix<double>& outputs) const {
  // For classes this is the squared hinge loss, which is 0 beyond a margin of 1.
  const double margin = match(
      targets_.kind, [](const ClassTargets& /*classes*/) { return 1.0; },
      [](const ValueTargets& /*quantities*/) { return infinity; });
  std::vector<double> target(cols());
  double total = 0;
  double total_weight = 0;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    read(rows[i], target);
    const double weight = weight_of(targets_.weights, rows[i]);
    for (Index j = 0; j < cols(); ++j) {
      total += outputs(i, j) * target[j] > margin ? 0 : weight * square(outputs(i, j) - target[j]);
    }
    total_weight += weight;
  }
  return total_weight > 0 ? total / total_weight : 0;
}

double calibrate_outputs(const Targets& targets, std::span<const Index> rows,
                         const Matrix<double>& held_out) {
  // Suits outputs between -1 and +1, and stands where nothing could be held out.
  constexpr double prior = 3;
  return match(
      targets.kind,
      [&](const ClassTargets& classes) {
        return fit_inverse_temperature(held_out, soft_labels(classes, rows), prior);
      },
      [](const ValueTargets& /*quantities*/) { return 1.0; });
}

}  // namespace ulmus
