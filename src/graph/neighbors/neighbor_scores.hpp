// What the exact and the approximate search share. The nearest y to x has the highest score,
// x.y - |y|^2 / 2.
#pragma once

#include "core/execution.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "graph/neighbors/top_k.hpp"

namespace ulmus {

// A block of scores, queries x references, stays within a core's cache.
inline constexpr Index block_queries = 256;
inline constexpr Index block_references = 512;

// Centred rows, each followed by -|y|^2 / 2: one product with (x, 1) then gives the score.
Matrix<float> augmented_rows(const RowSource& source);

// Augmented rows as (x, 1).
Matrix<float> as_queries(Matrix<float> rows);

// A squared distance, and the row that is so far away.
using Candidate = std::pair<double, std::int32_t>;

// Sorts the candidates, and makes the first of them the neighbours of `row`.
void record(Index row, std::vector<Candidate>& candidates, Neighbors& neighbors);

// Makes `nearest` the neighbours of `row`, in order. Scores lose small distances to cancellation,
// so the distances are computed afresh.
void record(const RowSource& source, Index row, std::span<const std::int32_t> nearest,
            Neighbors& neighbors);

// Row `center` and then `others`. Sparse rows keep only the columns that one of them uses, and
// drop the shift: neither changes a difference.
template <class T>
Matrix<T> local_rows(const RowSource& source, Index center, std::span<const std::int32_t> others);

// The exact neighbours of wide augmented rows: searches in 16 bits, and ranks the candidates in
// float32. Returns whether each block of queries is done: it is not if rounding may have hidden a
// neighbour.
std::vector<bool> find_quantized_neighbors(const Matrix<float>& augmented, Neighbors& neighbors,
                                           Progress& progress);

}  // namespace ulmus
