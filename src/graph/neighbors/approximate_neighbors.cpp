#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "graph/neighbors/neighbor_scores.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "graph/neighbors/spatial_cells.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index searched_cells = 32;
// The searched cells are chosen among this many.
constexpr Index compared_centers = 768;
// Rows that are searched together, so that each cell meets many of them in one product.
constexpr Index batch_rows = 4096;

using Cells = std::vector<std::vector<Index>>;

// The centres are augmented like the rows.
Matrix<float> cell_centers(const Matrix<float>& rows, const Cells& cells) {
  const Index d = rows.cols() - 1;
  Matrix<float> centers(std::ssize(cells), d + 1);
  for (Index k = 0; k < centers.rows(); ++k) {
    const double share = ratio(1, std::ssize(cells[k]));
    for (const Index row : cells[k]) axpy<float>(share, rows.row(row), centers.row(k));
    centers(k, d) = -squared_norm<float>(centers.row(k).first(d)) / 2;
  }
  return centers;
}

// Each row's nearest centres, nearest first, among those that are near its own cell's.
Matrix<std::int32_t> nearest_centers(const Context& context, const Matrix<float>& rows,
                                     const Cells& cells, const Matrix<float>& centers) {
  Matrix<std::int32_t> nearest(rows.rows(), std::min(searched_cells, centers.rows()));
  Progress progress(context, "Indexing", rows.rows());
  parallel_each(centers.rows(), 1, [&](Index cell) {
    const Matrix<float> nearness = product<float>(as_queries(take(centers, std::vector{cell})),
                                                  Op::plain, centers, Op::transpose);
    std::vector<Index> near = all_indices(centers.rows());
    const Index n_near = std::min(compared_centers, centers.rows());
    std::ranges::nth_element(near, near.begin() + n_near, std::greater(),
                             [&](Index k) { return nearness(0, k); });
    near.resize(n_near);
    const Matrix<float> scores = product<float>(as_queries(take(rows, cells[cell])), Op::plain,
                                                take(centers, near), Op::transpose);
    for (Index i = 0; i < scores.rows(); ++i) {
      std::ranges::transform(exact_top_k(scores.row(i), nearest.cols()),
                             nearest.row(cells[cell][i]).begin(),
                             [&](Index k) { return static_cast<std::int32_t>(near[k]); });
    }
    progress.advance(scores.rows());
  });
  return nearest;
}

// The rows sorted by their nearest centre. A position is a place in that order.
class CellIndex {
 public:
  CellIndex(const Context& context, const RowSource& source) : rows_(augmented_rows(source)) {
    const Cells cells = spatial_cells(rows_.view().col_range(0, source.cols()),
                                      std::lround(128 + std::sqrt(rows_.rows()) / 4));
    const Matrix<float> centers = cell_centers(rows_, cells);
    cells_of_ = nearest_centers(context, rows_, cells, centers);
    row_at_ = all_indices(rows_.rows());
    std::ranges::stable_sort(row_at_, {}, [&](Index row) { return cells_of_(row, 0); });
    rows_ = take(rows_, row_at_);
    starts_.resize(centers.rows() + 1);
    for (const Index row : row_at_) ++starts_[cells_of_(row, 0) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  Index row_at(Index position) const { return row_at_[position]; }

  // Fills the top_ks of the positions from `first` on.
  void search(Index first, std::span<TopK> top_ks) const {
    // The nearest cells go first, which leaves few scores above the bar in the others.
    const Index n_first = std::min<Index>(3, cells_of_.cols());
    for (const auto& [from, to] :
         {std::pair<Index, Index>{0, n_first}, {n_first, cells_of_.cols()}}) {
      std::vector<std::vector<Index>> visitors(starts_.size() - 1);
      for (Index position = first; position < first + std::ssize(top_ks); ++position) {
        for (Index rank = from; rank < to; ++rank) {
          visitors[cells_of_(row_at_[position], rank)].push_back(position);
        }
      }
      for (std::size_t cell = 0; cell < visitors.size(); ++cell) {
        compare(visitors[cell], starts_[cell], starts_[cell + 1], first, top_ks);
      }
    }
    for (Index i = 0; i < std::ssize(top_ks); ++i) {
      if (top_ks[i].is_full()) continue;
      top_ks[i] = TopK(top_ks[i].count());
      compare(std::vector{first + i}, 0, rows_.rows(), first, top_ks);
    }
  }

 private:
  void compare(std::span<const Index> positions, Index begin, Index end, Index first,
               std::span<TopK> top_ks) const {
    thread_local std::vector<float> buffer(block_queries * block_references);
    serial_chunks(std::ssize(positions), block_queries, [&](Index skipped, Index n_queries) {
      const std::span<const Index> some = positions.subspan(skipped, n_queries);
      const Matrix<float> queries = as_queries(take(rows_, some));
      serial_chunks(end - begin, block_references, [&](Index offset, Index count) {
        const MatrixView<float> scores(buffer.data(), n_queries, count);
        gemm<float>(queries, Op::plain, rows_.view().row_range(begin + offset, count),
                    Op::transpose, scores);
        for (Index i = 0; i < n_queries; ++i) {
          top_ks[some[i] - first].offer(scores.row(i), begin + offset, some[i]);
        }
      });
    });
  }

  Matrix<float> rows_;             // These are in the order of positions.
  Matrix<std::int32_t> cells_of_;  // These are in the order of rows.
  std::vector<Index> row_at_;
  std::vector<Index> starts_;  // Each cell's first position.
};

}  // namespace

Neighbors approximate_neighbors(const Context& context, const RowSource& source, Index count) {
  const Index n = source.rows();
  count = std::min(count, n - 1);
  require_memory(context, bytes_of<float>(n, 3 * count + 2 * source.cols() + searched_cells),
                 "finding neighbours", lowering({"n_components", "n_neighbors", "l1_candidates"}));
  const CellIndex index(context, source);
  Neighbors neighbors{Matrix<std::int32_t>(n, count), Matrix<double>(n, count)};
  Progress progress(context, "Neighbours", n);
  parallel_chunks(n, batch_rows, [&](Index first, Index length) {
    std::vector<TopK> top_ks(length, TopK(count));
    index.search(first, top_ks);
    for (Index i = 0; i < length; ++i) {
      std::vector<std::int32_t> nearest = top_ks[i].best();
      for (std::int32_t& other : nearest) other = static_cast<std::int32_t>(index.row_at(other));
      record(source, index.row_at(first + i), nearest, neighbors);
    }
    progress.advance(length);
  });
  return neighbors;
}

}  // namespace ulmus
