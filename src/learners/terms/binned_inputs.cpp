#include "learners/terms/binned_inputs.hpp"

#include <bitset>
#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "features/statistics.hpp"

namespace ulmus {
namespace {

constexpr int last_bin = 255;

}  // namespace

Moments::Moments(Index n_rows, Index n_outputs, bool shares_curvature)
    : n_outputs_(n_outputs),
      count_at_(n_outputs + (shares_curvature ? 1 : n_outputs)),
      values_(n_rows, lanes * divided_up(count_at_ + 1, lanes)) {
  for (Index row = 0; row < n_rows; ++row) values_(row, count_at_) = 1;
}

BinnedInputs::BinnedInputs(const RowSource& inputs, Index first_feature)
    : first_feature_(first_feature), bins_(inputs.cols() - first_feature, inputs.rows()) {
  const std::vector<ColumnStatistics> statistics = column_statistics(inputs);
  for (Index j = first_feature; j < inputs.cols(); ++j) {
    least_.push_back(statistics[j].min);
    width_.push_back(
        statistics[j].max > statistics[j].min ? 2 * statistics[j].half_range() / last_bin : 1);
  }
  parallel_chunks(inputs.rows(), 1024, [&](Index first, Index count) {
    std::vector<double> x(inputs.cols());
    for (Index row = first; row < first + count; ++row) {
      inputs.read(row, x);
      for (Index j = 0; j < n_features(); ++j) {
        const double bin =
            std::min<double>((x[first_feature + j] - least_[j]) / width_[j], last_bin);
        bins_(j, row) = static_cast<std::uint8_t>(std::lrint(bin));
      }
    }
  });
  assign_slots();
}

void BinnedInputs::assign_slots() {
  Matrix<std::int32_t> slot_of(n_features(), last_bin + 1);
  for (Index j = 0; j < n_features(); ++j) {
    std::bitset<last_bin + 1> is_used;
    for (const std::uint8_t bin : bins(j)) is_used[bin] = true;
    for (int bin = 1; bin <= last_bin; ++bin) {
      slot_of(j, bin) = static_cast<std::int32_t>(n_slots());
      if (is_used[bin]) bin_in_slot_.push_back(static_cast<std::uint8_t>(bin));
    }
    first_slots_.push_back(n_slots());
  }
  for (Index row = 0; row < rows(); ++row) {
    for (Index j = 0; j < n_features(); ++j) {
      if (bins_(j, row) > 0) slots_.push_back(slot_of(j, bins_(j, row)));
    }
    row_starts_.push_back(std::ssize(slots_));
  }
}

Matrix<float> BinnedInputs::histogram(const Moments& moments,
                                      std::span<const std::int32_t> rows) const {
  Matrix<float> sums(n_slots(), moments.width());
  const auto add_rows = [&](auto width) {
    for (const std::int32_t row : rows) {
      const float* of_row = moments.of_row(row);
      for (Index k = row_starts_[row]; k < row_starts_[row + 1]; ++k)
        Moments::add(of_row, width, sums.data() + slots_[k] * width);
    }
  };
  if (moments.width() == Moments::lanes) {
    add_rows(std::integral_constant<Index, Moments::lanes>());
  } else {
    add_rows(moments.width());
  }
  return sums;
}

void BinnedInputs::unbin(Trees& trees) const {
  for (TreeNode& node : trees.nodes) {
    if (node.feature == TreeNode::leaf) continue;
    node.threshold =
        static_cast<float>(least_[node.feature] + (node.threshold + 0.5) * width_[node.feature]);
    node.feature += static_cast<std::int32_t>(first_feature_);
  }
}

}  // namespace ulmus
