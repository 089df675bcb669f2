#include "graph/neighbors.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// A block of scores, queries x references, stays within a core's cache.
constexpr Index block_queries = 256;
constexpr Index block_references = 512;

// The `count` highest scores seen.
class Shortlist {
 public:
  explicit Shortlist(Index count) : count_(count) {}

  void offer(std::span<const float> scores, Index first, Index self) {
    for (Index j = find_above(scores, 0, bar_); j < std::ssize(scores);
         j = find_above(scores, j + 1, bar_)) {
      if (first + j == self) continue;
      kept_.emplace_back(-scores[j], first + j);
      if (std::ssize(kept_) == 2 * count_) prune();
    }
  }

  std::vector<std::int32_t> best() {
    prune();
    std::vector<std::int32_t> rows;
    for (const auto& entry : kept_) rows.push_back(entry.second);
    return rows;
  }

 private:
  void prune() {
    std::ranges::nth_element(kept_, kept_.begin() + count_ - 1);
    kept_.resize(count_);
    bar_ = -kept_.back().first;
  }

  Index count_;
  float bar_ = -std::numeric_limits<float>::infinity();
  std::vector<std::pair<float, std::int32_t>> kept_;
};

// The nearest y to x has the highest x.y - |y|^2 / 2. A scorer computes that for one block of
// queries against any block of references.
using Scorer = std::function<void(Index first_reference, MatrixView<float> scores)>;

// Centred rows, each followed by -|y|^2 / 2: one product with (x, 1) then gives the score.
Matrix<float> augmented_rows(const RowSource& source) {
  const Index d = source.cols();
  const std::vector<double> mean = mean_row(source);
  Matrix<float> rows(source.rows(), d + 1);
  parallel_chunks(source.rows(), 1024, [&](Index first, Index count) {
    std::vector<double> row(d);
    for (Index i = first; i < first + count; ++i) {
      source.read(i, row);
      axpy<double>(-1, mean, row);
      std::ranges::copy(row, rows.row(i).begin());
      rows(i, d) = static_cast<float>(-squared_norm<double>(row) / 2);
    }
  });
  return rows;
}

Scorer dense_scorer(const Matrix<float>& rows, Index first, Index count) {
  Matrix<float> queries = converted<float>(rows.view().row_range(first, count));
  for (Index i = 0; i < count; ++i) queries(i, queries.cols() - 1) = 1;
  return [&rows, queries = std::move(queries)](Index reference, MatrixView<float> scores) {
    gemm<float>(queries, Op::plain, rows.view().row_range(reference, scores.cols()), Op::transpose,
                scores);
  };
}

Scorer sparse_scorer(const RowSource& source, const std::vector<double>& norms, Index first,
                     Index count) {
  Matrix<float> queries(count, source.cols());
  read_rows(source, first, queries.view());
  return
      [&, columns = transposed<float>(queries.view())](Index reference, MatrixView<float> scores) {
        Matrix<float> products(scores.cols(), scores.rows());
        Tile<float>(source, reference, scores.cols()).multiply(columns, products);
        for (Index j = 0; j < scores.cols(); ++j) {
          const auto half_norm = static_cast<float>(norms[reference + j] / 2);
          for (Index i = 0; i < scores.rows(); ++i) scores(i, j) = products(j, i) - half_norm;
        }
      };
}

// Row `center` and then `others`. Sparse rows keep only the columns that one of them uses, and
// drop the shift: neither changes a difference.
template <class T>
Matrix<T> local_rows(const RowSource& source, Index center, std::span<const std::int32_t> others) {
  const Index count = std::ssize(others) + 1;
  const auto row_at = [&](Index i) { return i == 0 ? center : others[i - 1]; };
  if (!source.is_sparse()) {
    Matrix<T> rows(count, source.cols());
    for (Index i = 0; i < count; ++i) read_row(source, row_at(i), rows.row(i));
    return rows;
  }
  std::vector<std::vector<Entry>> entries(count);
  std::vector<std::int32_t> place(source.cols(), -1);
  std::int32_t used = 0;
  for (Index i = 0; i < count; ++i) {
    source.read_entries(row_at(i), entries[i]);
    for (const Entry& entry : entries[i]) {
      if (place[entry.column] < 0) place[entry.column] = used++;
    }
  }
  Matrix<T> rows(count, used);
  for (Index i = 0; i < count; ++i) {
    for (const auto [column, value] : entries[i]) rows(i, place[column]) = static_cast<T>(value);
  }
  return rows;
}

// Scores lose small distances to cancellation, so the distances are computed afresh.
void record(const RowSource& source, Index row, const std::vector<std::int32_t>& nearest,
            Neighbors& neighbors) {
  const Matrix<double> rows = local_rows<double>(source, row, nearest);
  std::vector<std::pair<double, std::int32_t>> ranked;
  for (Index k = 0; k < neighbors.count(); ++k) {
    ranked.emplace_back(squared_distance<double>(rows.row(0), rows.row(k + 1)), nearest[k]);
  }
  std::ranges::sort(ranked);
  for (Index k = 0; k < neighbors.count(); ++k) {
    std::tie(neighbors.squared_distances(row, k), neighbors.indices(row, k)) = ranked[k];
  }
}

}  // namespace

Neighbors nearest_neighbors(const Context& context, const RowSource& source, Index count) {
  const Index n = source.rows();
  count = std::min(count, n - 1);
  require_memory(context,
                 3 * bytes_of<float>(n, count) +
                     bytes_of<float>(source.is_sparse() ? block_queries : n, source.cols()),
                 "finding neighbours", "lower --n-components, --n-neighbors or --l1-candidates");
  Neighbors neighbors{Matrix<std::int32_t>(n, count), Matrix<double>(n, count)};
  if (count == 0) return neighbors;
  const Matrix<float> dense = source.is_sparse() ? Matrix<float>() : augmented_rows(source);
  const auto norms = source.is_sparse() ? squared_distances(source, {}) : std::vector<double>();
  const Index n_blocks = (n + block_references - 1) / block_references;

  Progress progress(context, "Neighbours", n * n_blocks);
  parallel_chunks(n, block_queries, [&](Index first, Index n_queries) {
    const Scorer scorer = dense.empty() ? sparse_scorer(source, norms, first, n_queries)
                                        : dense_scorer(dense, first, n_queries);
    std::vector<Shortlist> shortlists(n_queries, Shortlist(count));
    Matrix<float> buffer(n_queries, block_references);
    // In sorted data the queries' own block holds their neighbours, so it goes first.
    for (Index step = 0; step < n_blocks; ++step) {
      const Index reference = (first / block_references + step) % n_blocks * block_references;
      const auto scores = buffer.view().col_range(0, std::min(block_references, n - reference));
      scorer(reference, scores);
      for (Index i = 0; i < n_queries; ++i)
        shortlists[i].offer(scores.row(i), reference, first + i);
      progress.advance(n_queries);
    }
    for (Index i = 0; i < n_queries; ++i)
      record(source, first + i, shortlists[i].best(), neighbors);
  });
  return neighbors;
}

Matrix<double> local_gram(const RowSource& source, Index center,
                          std::span<const std::int32_t> others) {
  const Index count = std::ssize(others);
  Matrix<float> rows = local_rows<float>(source, center, others);
  for (Index i = 1; i <= count; ++i) axpy<float>(-1, rows.row(0), rows.row(i));
  const MatrixView<float> differences = rows.view().row_range(1, count);
  // At this size the general product is faster than the symmetric one.
  return converted<double>(
      product<float>(differences, Op::plain, differences, Op::transpose).view());
}

}  // namespace ulmus
