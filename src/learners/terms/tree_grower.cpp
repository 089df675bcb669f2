#include "learners/terms/tree_grower.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "features/statistics.hpp"

namespace ulmus {
namespace {

constexpr double last_bin = 255;
// A node's grid has a cell for this many rows, so few rows cannot be split to suit their noise.
constexpr Index rows_per_cell = 50;
constexpr Index max_cells = 64;
// In a node of more rows, the features are tried in parallel.
constexpr Index many_rows = 4096;

struct Split {
  double score = 0;
  std::int32_t feature = TreeNode::leaf;
  int bin = 0;  // The last one on the left.
};

class Grower {
 public:
  Grower(const BinnedInputs& inputs, const Matrix<float>& moments, const TreeShape& shape,
         Random& random)
      : inputs_(inputs),
        moments_(moments),
        shape_(shape),
        random_(random),
        n_outputs_(moments.cols() / 2),
        features_(all_indices<std::int32_t>(inputs.n_features())),
        tree_{.roots = {0},
              .nodes = std::vector<TreeNode>(1),
              .leaves = Matrix<float>(0, n_outputs_)} {}

  Trees grow(std::span<std::int32_t> rows) && {
    grow_node(0, rows, 0);
    return std::move(tree_);
  }

 private:
  double score_of(std::span<const double> sums) const {
    double score = 0;
    for (Index k = 0; k < n_outputs_; ++k)
      score += square(sums[k]) / (sums[n_outputs_ + k] + shape_.ridge + 1e-12);
    return score;
  }

  // Leaves out cell 0, which the total implies, and where most rows of an indicator lie.
  template <Index width>
  void fill_cells(std::span<const std::int32_t> rows, std::span<const std::uint8_t> cells,
                  std::span<double> histogram) const {
    const Index n = width > 0 ? width : moments_.cols();
    thread_local std::vector<std::int32_t> buffer;
    buffer.resize(std::max(buffer.size(), rows.size()));
    const std::span<std::int32_t> kept(buffer);
    std::size_t n_kept = 0;
    for (std::int32_t i = 0; i < std::ssize(rows); ++i) {
      kept[n_kept] = i;
      n_kept += cells[i] > 0 ? 1 : 0;
    }
    for (const std::int32_t i : kept.first(n_kept)) {
      const float* of_row = moments_.data() + rows[i] * n;
      double* sums = &histogram[cells[i] * (n + 1)];
      for (Index k = 0; k < n; ++k) sums[k] += of_row[k];
      ++sums[n];
    }
  }

  // `shift` is uniform on [0, 1). The feature is `leaf` if it does not vary in these rows.
  Split best_cut(std::int32_t feature, double shift, std::span<const std::int32_t> rows,
                 std::span<const double> total) const {
    thread_local std::vector<std::uint8_t> buffer;
    thread_local std::vector<double> sums;
    buffer.resize(std::max(buffer.size(), rows.size()));
    const std::span<std::uint8_t> cells(buffer.data(), rows.size());
    const std::span<const std::uint8_t> bins = inputs_.bins(feature);
    std::ranges::transform(rows, cells.begin(), [bins](std::int32_t row) { return bins[row]; });
    std::uint8_t low = cells[0];
    std::uint8_t high = cells[0];
    for (const std::uint8_t bin : cells) {
      low = std::min(low, bin);
      high = std::max(high, bin);
    }
    if (low == high) return {};

    // A bin's cell is (bin - low + offset) / step, by a reciprocal that is exact in this range.
    const Index n_cuts = std::clamp<Index>(std::ssize(rows) / rows_per_cell, 1, max_cells);
    const auto step = static_cast<int>(divided_up(high - low, n_cuts));
    const auto offset = static_cast<int>(shift * step);
    const int reciprocal = (1 << 20) / step + 1;
    for (std::uint8_t& cell : cells) cell = ((cell - low + offset) * reciprocal) >> 20;
    const int n_cells = (high - low + offset) / step + 1;
    const Index width = moments_.cols() + 1;
    sums.assign((n_cells + 1) * width, 0);
    const std::span<double> histogram(sums);
    // One or two outputs are usual, and a loop of known length is much faster.
    if (n_outputs_ == 1) fill_cells<2>(rows, cells, histogram);
    if (n_outputs_ == 2) fill_cells<4>(rows, cells, histogram);
    if (n_outputs_ > 2) fill_cells<0>(rows, cells, histogram);

    Split best{.feature = feature};
    const std::span<double> left = histogram.first(width);
    const std::span<double> right = histogram.last(width);
    for (int cell = n_cells - 1; cell > 0; --cell) {
      for (Index k = 0; k < width; ++k) {
        right[k] += histogram[cell * width + k];
        left[k] = total[k] - right[k];
      }
      if (std::min(left.back(), right.back()) < static_cast<double>(shape_.min_leaf_rows)) continue;
      const double score = score_of(left) + score_of(right);
      if (score > best.score) best = {score, feature, low - offset + cell * step - 1};
    }
    return best;
  }

  // Among the shape's share of the features, not counting those that do not vary.
  Split best_split(std::span<const std::int32_t> rows, std::span<const double> total) {
    const Index n = std::ssize(features_);
    Split best{.score = score_of(total) * (1 + 1e-9)};
    Index wanted = std::max<Index>(std::lround(shape_.feature_share * static_cast<double>(n)), 1);
    for (Index first = 0; wanted > 0 && first < n;) {
      const Index count = std::min(wanted, n - first);
      shifts_.resize(count);
      splits_.resize(count);
      for (Index k = 0; k < count; ++k) {
        std::swap(features_[first + k], features_[first + k + random_.below(n - first - k)]);
        shifts_[k] = random_.uniform();
      }
      const auto try_features = [&](Index begin, Index size) {
        for (Index k = begin; k < begin + size; ++k)
          splits_[k] = best_cut(features_[first + k], shifts_[k], rows, total);
      };
      if (std::ssize(rows) > many_rows) {
        parallel_chunks(count, 1, try_features);
      } else {
        try_features(0, count);
      }
      for (const Split& split : splits_) {
        wanted -= split.feature == TreeNode::leaf ? 0 : 1;
        if (split.score > best.score) best = split;
      }
      first += count;
    }
    return best;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the shape limits the depth.
  void grow_node(std::int32_t node, std::span<std::int32_t> rows, Index depth) {
    // The moments' sums, then the count of rows.
    std::vector<double> total(moments_.cols() + 1);
    for (const std::int32_t row : rows) {
      for (Index k = 0; k < moments_.cols(); ++k) total[k] += moments_(row, k);
    }
    total.back() = static_cast<double>(rows.size());
    const bool may_split = depth < shape_.max_depth && std::ssize(rows) >= 2 * shape_.min_leaf_rows;
    const Split split = may_split ? best_split(rows, total) : Split();
    if (split.feature == TreeNode::leaf) {
      const Index leaf = tree_.leaves.rows();
      tree_.nodes[node].next = static_cast<std::int32_t>(leaf);
      tree_.leaves.reshape(leaf + 1, n_outputs_);
      for (Index k = 0; k < n_outputs_; ++k)
        tree_.leaves(leaf, k) =
            static_cast<float>(total[k] / (total[n_outputs_ + k] + shape_.ridge + 1e-12));
      return;
    }
    const auto next = static_cast<std::int32_t>(tree_.nodes.size());
    tree_.nodes[node] = {split.feature, static_cast<float>(split.bin), next};
    tree_.nodes.resize(next + 2);
    const std::span<const std::uint8_t> bins = inputs_.bins(split.feature);
    const std::size_t n_left =
        std::stable_partition(rows.begin(), rows.end(),
                              [&](std::int32_t row) { return bins[row] <= split.bin; }) -
        rows.begin();
    grow_node(next, rows.first(n_left), depth + 1);
    grow_node(next + 1, rows.subspan(n_left), depth + 1);
  }

  const BinnedInputs& inputs_;
  const Matrix<float>& moments_;
  const TreeShape& shape_;
  Random& random_;
  Index n_outputs_;
  std::vector<std::int32_t> features_;
  std::vector<double> shifts_;
  std::vector<Split> splits_;
  Trees tree_;
};

}  // namespace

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
        const double bin = std::min((x[first_feature + j] - least_[j]) / width_[j], last_bin);
        bins_(j, row) = static_cast<std::uint8_t>(std::lrint(bin));
      }
    }
  });
}

void BinnedInputs::unbin(Trees& trees) const {
  for (TreeNode& node : trees.nodes) {
    if (node.feature == TreeNode::leaf) continue;
    node.threshold =
        static_cast<float>(least_[node.feature] + (node.threshold + 0.5) * width_[node.feature]);
    node.feature += static_cast<std::int32_t>(first_feature_);
  }
}

Trees grow_tree(const BinnedInputs& inputs, const Matrix<float>& moments, const TreeShape& shape,
                Random& random) {
  // Geometric gaps give each row the same chance, without a draw for every row.
  std::vector<std::int32_t> rows;
  const double log_miss = std::log1p(-shape.row_share);
  const auto gap = [&] { return static_cast<Index>(std::log1p(-random.uniform()) / log_miss); };
  for (Index row = gap(); row < inputs.rows(); row += 1 + gap())
    rows.push_back(static_cast<std::int32_t>(row));
  return Grower(inputs, moments, shape, random).grow(rows);
}

}  // namespace ulmus
