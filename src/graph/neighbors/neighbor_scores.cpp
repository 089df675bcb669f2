#include "graph/neighbors/neighbor_scores.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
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

Matrix<float> as_queries(Matrix<float> rows) {
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i).back() = 1;
  return rows;
}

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

template Matrix<float> local_rows(const RowSource&, Index, std::span<const std::int32_t>);

void record(Index row, std::vector<Candidate>& candidates, Neighbors& neighbors) {
  std::ranges::sort(candidates);
  for (Index k = 0; k < neighbors.count(); ++k) {
    std::tie(neighbors.squared_distances(row, k), neighbors.indices(row, k)) = candidates[k];
  }
}

void record(const RowSource& source, Index row, std::span<const std::int32_t> nearest,
            Neighbors& neighbors) {
  const Matrix<double> rows = local_rows<double>(source, row, nearest);
  std::vector<Candidate> candidates;
  candidates.reserve(neighbors.count());
  for (Index k = 0; k < neighbors.count(); ++k) {
    candidates.emplace_back(squared_distance<double>(rows.row(0), rows.row(k + 1)), nearest[k]);
  }
  record(row, candidates, neighbors);
}

}  // namespace ulmus
