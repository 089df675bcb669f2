#include "graph/neighbors/neighbors.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "graph/neighbors/neighbor_scores.hpp"
#include "linalg/kernels.hpp"
#include "linalg/quantized.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Scores one block of queries against any block of references.
using Scorer = std::function<void(Index first_reference, MatrixView<float> scores)>;

Scorer dense_scorer(const Matrix<float>& rows, Index first, Index count) {
  Matrix<float> queries = as_queries(converted<float>(rows.view().row_range(first, count)));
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

// The `count` best of all `n` rows for each query.
std::vector<TopK> search(const Scorer& scorer, Index first, Index n_queries, Index n, Index count,
                         Progress& progress) {
  const Index n_blocks = divided_up(n, block_references);
  std::vector<TopK> top_ks(n_queries, TopK(count));
  Matrix<float> buffer(n_queries, block_references);
  // In sorted data the queries' own block holds their neighbours, so it goes first.
  for (Index step = 0; step < n_blocks; ++step) {
    const Index reference = (first / block_references + step) % n_blocks * block_references;
    const auto scores = buffer.view().col_range(0, std::min(block_references, n - reference));
    scorer(reference, scores);
    for (Index i = 0; i < n_queries; ++i) top_ks[i].offer(scores.row(i), reference, first + i);
    progress.advance(0);
  }
  return top_ks;
}

}  // namespace

Neighbors nearest_neighbors(const Context& context, const RowSource& source, Index count) {
  const Index n = source.rows();
  count = std::min(count, n - 1);
  require_memory(context,
                 (source.cols() < min_quantized_length ? 3 : 7) * bytes_of<float>(n, count) +
                     bytes_of<float>(source.is_sparse() ? block_queries : n, source.cols()),
                 "finding neighbours", lowering({"n_components", "n_neighbors", "l1_candidates"}));
  Neighbors neighbors{Matrix<std::int32_t>(n, count), Matrix<double>(n, count)};
  if (count == 0) return neighbors;
  const Matrix<float> dense = source.is_sparse() ? Matrix<float>() : augmented_rows(source);
  const auto norms = source.is_sparse() ? squared_distances(source, {}) : std::vector<double>();
  const bool quantizes =
      dense.cols() > min_quantized_length && n > std::max<Index>(1024, 16 * count);

  Progress progress(context, "Neighbours", n);
  const std::vector<bool> found = quantizes ? find_quantized_neighbors(dense, neighbors, progress)
                                            : std::vector<bool>(divided_up(n, block_queries));
  parallel_chunks(n, block_queries, [&](Index first, Index n_queries) {
    if (found[first / block_queries]) return;
    const Scorer scorer = dense.empty() ? sparse_scorer(source, norms, first, n_queries)
                                        : dense_scorer(dense, first, n_queries);
    std::vector<TopK> top_ks = search(scorer, first, n_queries, n, count, progress);
    for (Index i = 0; i < n_queries; ++i) record(source, first + i, top_ks[i].best(), neighbors);
    progress.advance(quantizes ? 0 : n_queries);
  });
  return neighbors;
}

Matrix<float> local_gram(const RowSource& source, Index center,
                         std::span<const std::int32_t> others) {
  const Index count = std::ssize(others);
  Matrix<float> rows = local_rows<float>(source, center, others);
  for (Index i = 1; i <= count; ++i) axpy<float>(-1, rows.row(0), rows.row(i));
  const MatrixView<float> differences = rows.view().row_range(1, count);
  // At this size the general product is faster than the symmetric one.
  return product<float>(differences, Op::plain, differences, Op::transpose);
}

}  // namespace ulmus
