#include "learners/terms/tree_grower.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// A node's grid has a cell for this many rows, so few rows cannot be split to suit their noise.
constexpr Index rows_per_cell = 50;
constexpr Index max_cells = 64;

struct Split {
  double score = 0;
  std::int32_t feature = TreeNode::leaf;
  int bin = 0;  // The last one on the left.
};

// Equal cells over the bins from `low` to `high`. `shift` is uniform on [0, 1).
class Grid {
 public:
  Grid(int low, int high, Index n_rows, double shift)
      : step_(static_cast<int>(
            divided_up(high - low, std::clamp<Index>(n_rows / rows_per_cell, 1, max_cells)))),
        start_(low - static_cast<int>(shift * step_)),
        reciprocal_((1 << 20) / step_ + 1),
        n_cells_(cell_of(high) + 1) {}

  int n_cells() const { return n_cells_; }
  // It divides by a reciprocal that is exact in this range.
  int cell_of(int bin) const { return ((bin - start_) * reciprocal_) >> 20; }
  int first_bin(int cell) const { return start_ + cell * step_; }

 private:
  int step_;
  int start_;
  int reciprocal_;
  int n_cells_;
};

struct GrowingNode {
  std::span<std::int32_t> rows;
  Index depth = 0;
  Matrix<float> histogram{};    // Empty in a small node.
  std::vector<double> total{};  // Of the moments.
};

class Grower {
 public:
  Grower(const BinnedInputs& inputs, const Moments& moments, const TreeShape& shape, Random& random,
         bool has_histograms)
      : inputs_(inputs),
        moments_(moments),
        shape_(shape),
        random_(random),
        has_histograms_(has_histograms),
        features_(all_indices<std::int32_t>(inputs.n_features())),
        left_(moments.width()),
        right_(moments.width()),
        tree_{.roots = {0},
              .nodes = std::vector<TreeNode>(1),
              .leaves = Matrix<float>(0, moments.n_outputs())} {}

  Trees grow(std::span<std::int32_t> rows) && {
    bins_.resize(rows.size());
    spare_rows_.resize(rows.size());
    GrowingNode root{rows};
    if (needs_histogram(root)) root.histogram = inputs_.histogram(moments_, rows);
    grow_node(0, std::move(root));
    return std::move(tree_);
  }

 private:
  bool may_split(const GrowingNode& node) const {
    return node.depth < shape_.max_depth && std::ssize(node.rows) >= 2 * shape_.min_leaf_rows;
  }

  // Whether the node has more cells than a histogram has slots.
  bool needs_histogram(const GrowingNode& node) const {
    return has_histograms_ && may_split(node) &&
           std::ssize(node.rows) * inputs_.n_features() >= inputs_.n_slots();
  }

  // A difference of sums may leave a curvature a little below 0.
  double leaf_value(std::span<const double> sums, Index output) const {
    return sums[output] /
           (std::max(sums[moments_.curvature_at(output)], 0.0) + shape_.ridge + 1e-12);
  }

  double score_of(std::span<const double> sums) const {
    double score = 0;
    for (Index k = 0; k < moments_.n_outputs(); ++k) score += sums[k] * leaf_value(sums, k);
    return score;
  }

  Grid cleared_grid(int low, int high, const GrowingNode& node, double shift) {
    const Grid grid(low, high, std::ssize(node.rows), shift);
    cells_.assign(grid.n_cells() * moments_.width(), 0);
    return grid;
  }

  // These two sum the moments in the cells of a new grid, but for cell 0, which the total implies.
  // They give no grid if the feature does not vary in the node.
  std::optional<Grid> fill_from_rows(Index feature, double shift, const GrowingNode& node) {
    const std::span<std::uint8_t> bins(bins_.data(), node.rows.size());
    std::ranges::transform(node.rows, bins.begin(),
                           [all = inputs_.bins(feature)](std::int32_t row) { return all[row]; });
    std::uint8_t low = bins[0];
    std::uint8_t high = bins[0];
    for (const std::uint8_t bin : bins) {
      low = std::min(low, bin);
      high = std::max(high, bin);
    }
    if (low == high) return std::nullopt;
    const Grid grid = cleared_grid(low, high, node, shift);
    const int first_kept = grid.first_bin(1);
    std::size_t n_kept = 0;
    for (std::int32_t i = 0; i < std::ssize(bins); ++i) {
      spare_rows_[n_kept] = i;
      n_kept += bins[i] >= first_kept ? 1 : 0;
    }
    const Index width = moments_.width();
    for (const std::int32_t i : std::span(spare_rows_).first(n_kept))
      Moments::add(moments_.of_row(node.rows[i]), width, &cells_[grid.cell_of(bins[i]) * width]);
    return grid;
  }

  std::optional<Grid> fill_from_histogram(Index feature, double shift, const GrowingNode& node) {
    const auto count_in = [&](Index slot) { return node.histogram(slot, moments_.count_at()); };
    Index first = inputs_.first_slot(feature);
    Index end = inputs_.first_slot(feature + 1);
    while (first < end && count_in(first) == 0) ++first;
    while (first < end && count_in(end - 1) == 0) --end;
    Index n_in_slots = 0;
    for (Index slot = first; slot < end; ++slot) n_in_slots += static_cast<Index>(count_in(slot));
    const bool uses_bin_0 = n_in_slots < std::ssize(node.rows);
    if (end - first + (uses_bin_0 ? 1 : 0) < 2) return std::nullopt;
    const Grid grid =
        cleared_grid(uses_bin_0 ? 0 : inputs_.bin_in(first), inputs_.bin_in(end - 1), node, shift);
    const Index width = moments_.width();
    for (Index slot = first; slot < end; ++slot)
      Moments::add(&node.histogram(slot, 0), width,
                   &cells_[grid.cell_of(inputs_.bin_in(slot)) * width]);
    return grid;
  }

  // Replaces `best` by any better cut between the cells.
  void try_cuts(std::int32_t feature, const Grid& grid, const GrowingNode& node, Split& best) {
    const Index width = moments_.width();
    const Index count = moments_.count_at();
    std::ranges::fill(right_, 0);
    for (int cell = grid.n_cells() - 1; cell > 0; --cell) {
      if (cells_[cell * width + count] == 0) continue;
      for (Index k = 0; k <= count; ++k) {
        right_[k] += cells_[cell * width + k];
        left_[k] = node.total[k] - right_[k];
      }
      if (std::min(left_[count], right_[count]) < static_cast<double>(shape_.min_leaf_rows))
        continue;
      const double score = score_of(left_) + score_of(right_);
      if (score > best.score) best = {score, feature, grid.first_bin(cell) - 1};
    }
  }

  // Among the shape's share of the features, not counting those that do not vary.
  Split best_split(const GrowingNode& node) {
    const Index n = std::ssize(features_);
    Split best{.score = score_of(node.total) * (1 + 1e-9)};
    Index wanted = std::max<Index>(std::lround(shape_.feature_share * static_cast<double>(n)), 1);
    for (Index k = 0; wanted > 0 && k < n; ++k) {
      std::swap(features_[k], features_[k + random_.below(n - k)]);
      const double shift = random_.uniform();
      const std::optional<Grid> grid = node.histogram.empty()
                                           ? fill_from_rows(features_[k], shift, node)
                                           : fill_from_histogram(features_[k], shift, node);
      if (!grid) continue;
      --wanted;
      try_cuts(features_[k], *grid, node, best);
    }
    return best;
  }

  // Moves the rows of the left side to the front, in their order and without a branch. Returns
  // their number.
  std::size_t partition(const Split& split, std::span<std::int32_t> rows) {
    const std::span<const std::uint8_t> bins = inputs_.bins(split.feature);
    std::size_t n_left = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::int32_t row = rows[i];
      rows[n_left] = spare_rows_[i - n_left] = row;
      n_left += bins[row] <= split.bin ? 1 : 0;
    }
    std::ranges::copy(std::span(spare_rows_).first(rows.size() - n_left),
                      rows.subspan(n_left).begin());
    return n_left;
  }

  // The larger child's histogram is its parent's less the smaller child's.
  void pass_on(Matrix<float> histogram, GrowingNode& smaller, GrowingNode& larger) const {
    if (!needs_histogram(larger)) return;
    Matrix<float> of_smaller = inputs_.histogram(moments_, smaller.rows);
    axpy<float>(-1, of_smaller.flat(), histogram.flat());
    larger.histogram = std::move(histogram);
    if (needs_histogram(smaller)) smaller.histogram = std::move(of_smaller);
  }

  std::vector<double> total_of(std::span<const std::int32_t> rows) const {
    std::vector<double> total(moments_.width());
    for (Index first = 0; first < moments_.width(); first += Moments::lanes) {
      std::array<double, Moments::lanes> sums{};
      for (const std::int32_t row : rows) {
        for (Index k = 0; k < Moments::lanes; ++k) sums[k] += moments_.of_row(row)[first + k];
      }
      std::ranges::copy(sums, total.begin() + first);
    }
    return total;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the shape limits the depth.
  void grow_node(std::int32_t at, GrowingNode node) {
    node.total = total_of(node.rows);
    const Split split = may_split(node) ? best_split(node) : Split();
    if (split.feature == TreeNode::leaf) {
      const Index leaf = tree_.leaves.rows();
      tree_.nodes[at].next = static_cast<std::int32_t>(leaf);
      tree_.leaves.reshape(leaf + 1, moments_.n_outputs());
      for (Index k = 0; k < moments_.n_outputs(); ++k)
        tree_.leaves(leaf, k) = static_cast<float>(leaf_value(node.total, k));
      return;
    }
    const auto next = static_cast<std::int32_t>(tree_.nodes.size());
    tree_.nodes[at] = {split.feature, static_cast<float>(split.bin), next};
    tree_.nodes.resize(next + 2);
    const std::size_t n_left = partition(split, node.rows);
    GrowingNode left{node.rows.first(n_left), node.depth + 1};
    GrowingNode right{node.rows.subspan(n_left), node.depth + 1};
    const bool is_left_smaller = left.rows.size() < right.rows.size();
    pass_on(std::move(node.histogram), is_left_smaller ? left : right,
            is_left_smaller ? right : left);
    grow_node(next, std::move(left));
    grow_node(next + 1, std::move(right));
  }

  const BinnedInputs& inputs_;
  const Moments& moments_;
  const TreeShape& shape_;
  Random& random_;
  bool has_histograms_;
  std::vector<std::int32_t> features_;
  // Room for one feature's bins in a node, for its rows, and for moments.
  std::vector<std::uint8_t> bins_;
  std::vector<std::int32_t> spare_rows_;
  std::vector<float> cells_;
  std::vector<double> left_;
  std::vector<double> right_;
  Trees tree_;
};

}  // namespace

Trees grow_tree(const BinnedInputs& inputs, const Moments& moments, const TreeShape& shape,
                Random& random, double max_histogram_bytes) {
  // Geometric gaps give each row the same chance, without a draw for every row.
  std::vector<std::int32_t> rows;
  const double log_miss = std::log1p(-shape.row_share);
  const auto gap = [&] {
    const double draw = random.uniform();
    return draw < shape.row_share ? 0 : static_cast<Index>(std::log1p(-draw) / log_miss);
  };
  for (Index row = gap(); row < inputs.rows(); row += 1 + gap())
    rows.push_back(static_cast<std::int32_t>(row));
  const bool has_histograms =
      bytes_of<float>(inputs.n_slots(), moments.width()) <= max_histogram_bytes;
  return Grower(inputs, moments, shape, random, has_histograms).grow(rows);
}

}  // namespace ulmus
