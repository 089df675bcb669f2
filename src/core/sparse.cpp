#include "core/sparse.hpp"

#include <algorithm>
#include <numeric>

#include "core/execution.hpp"
#include "core/messages.hpp"

namespace ulmus {

void append_row(SparseMatrix& matrix, std::vector<Entry>& entries) {
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.column != b.column ? a.column < b.column : a.value < b.value;
  });
  for (std::size_t k = 0; k < entries.size();) {
    const std::int32_t column = entries[k].column;
    double total = 0;
    for (; k < entries.size() && entries[k].column == column; ++k) total += entries[k].value;
    if (total == 0) continue;
    matrix.columns.push_back(column);
    matrix.values.push_back(total);
  }
  matrix.row_starts.push_back(std::ssize(matrix.values));
}

SparseMatrix build_rows(Index rows, Index cols, Index max_entries,
                        const std::function<void(Index, std::vector<Entry>&)>& fill) {
  SparseMatrix matrix{.cols = cols};
  matrix.columns.reserve(max_entries);
  matrix.values.reserve(max_entries);
  // Some pieces at a time are filled side by side, so that little is held twice.
  constexpr Index piece_rows = 512;
  serial_chunks(rows, 16 * piece_rows * thread_count(), [&](Index begin, Index length) {
    std::vector<SparseMatrix> pieces((length - 1) / piece_rows + 1);
    parallel_chunks(length, piece_rows, [&](Index first, Index count) {
      SparseMatrix piece;
      std::vector<Entry> entries;
      for (Index row = begin + first; row < begin + first + count; ++row) {
        entries.clear();
        fill(row, entries);
        append_row(piece, entries);
      }
      pieces[first / piece_rows] = std::move(piece);
    });
    for (const SparseMatrix& piece : pieces) {
      for (const Index end : std::span(piece.row_starts).subspan(1))
        matrix.row_starts.push_back(std::ssize(matrix.values) + end);
      matrix.columns.insert(matrix.columns.end(), piece.columns.begin(), piece.columns.end());
      matrix.values.insert(matrix.values.end(), piece.values.begin(), piece.values.end());
    }
  });
  return matrix;
}

SparseMatrix compress(EntryRows rows, Index cols) {
  return build_rows(std::ssize(rows), cols, 0, [&](Index row, std::vector<Entry>& entries) {
    entries = std::move(rows[row]);
  });
}

SparseMatrix transposed(const SparseMatrix& matrix) {
  SparseMatrix result{matrix.rows(), std::vector<Index>(matrix.cols + 1), matrix.columns,
                      matrix.values};
  for (const std::int32_t column : matrix.columns) ++result.row_starts[column + 1];
  std::partial_sum(result.row_starts.begin(), result.row_starts.end(), result.row_starts.begin());
  std::vector<Index> next = result.row_starts;
  for_each_entry(matrix, [&](auto i, auto j, double value) {
    result.columns[next[j]] = i;
    result.values[next[j]++] = value;
  });
  return result;
}

SparseMatrix contracted(const SparseMatrix& matrix, std::span<const Index> node_of, Index n_nodes) {
  EntryRows rows(n_nodes);
  for_each_entry(matrix, [&](auto i, auto j, double value) {
    rows[node_of[i]].push_back({static_cast<std::int32_t>(node_of[j]), value});
  });
  return compress(std::move(rows), n_nodes);
}

SparseMatrix submatrix(const SparseMatrix& matrix, std::span<const Index> kept) {
  const Index n = std::ssize(kept);
  std::vector<std::int32_t> position(matrix.rows(), -1);
  for (std::int32_t k = 0; k < n; ++k) position[kept[k]] = k;
  return build_rows(n, n, 0, [&](Index row, std::vector<Entry>& entries) {
    for_each_in_row(matrix, kept[row], [&](Index column, double value) {
      if (position[column] >= 0) entries.push_back({position[column], value});
    });
  });
}

template <class T>
void check_structure(const SparseView<T>& matrix, std::string_view name) {
  const auto starts = matrix.row_starts;
  if (starts.empty() || starts.front() != 0 || !std::ranges::is_sorted(starts) ||
      starts.back() != std::ssize(matrix.values) || matrix.columns.size() != matrix.values.size()) {
    fail("{}: row_starts must rise from 0 to the number of entries", name);
  }
  for (Index row = 0; row < matrix.rows(); ++row) {
    Index previous = -1;
    for (Index k = starts[row]; k < starts[row + 1]; previous = matrix.columns[k++]) {
      if (matrix.columns[k] <= previous || matrix.columns[k] >= matrix.cols) {
        fail("{}: the columns of row {} must rise and stay below {}", name, row + 1, matrix.cols);
      }
    }
  }
}

template void check_structure(const SparseView<float>&, std::string_view);
template void check_structure(const SparseView<double>&, std::string_view);

}  // namespace ulmus
