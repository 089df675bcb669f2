// Building and rearranging sparse matrices.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// A sparse matrix under construction: each row's entries, in any order.
using EntryRows = std::vector<std::vector<Entry>>;

// Sorts each row, sums entries that share a column and drops zeros.
SparseMatrix compress(EntryRows rows, Index cols);

// Compresses one row, and adds it below `matrix`. It reorders `entries`.
void append_row(SparseMatrix& matrix, std::vector<Entry>& entries);

// Compresses the rows that fill(row, entries) gives, on any thread.
SparseMatrix build_rows(Index rows, Index cols, Index max_entries,
                        const std::function<void(Index, std::vector<Entry>&)>& fill);

// Calls visit(column, value) for every entry of one row.
template <class Visit>
void for_each_in_row(const SparseMatrix& matrix, Index row, Visit&& visit) {
  for (Index k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
    visit(matrix.columns[k], matrix.values[k]);
  }
}

// Calls visit(row, column, value) for every entry.
template <class Visit>
void for_each_entry(const SparseMatrix& matrix, Visit&& visit) {
  for (std::int32_t row = 0; row < matrix.rows(); ++row) {
    for_each_in_row(matrix, row,
                    [&](std::int32_t column, double value) { visit(row, column, value); });
  }
}

SparseMatrix transposed(const SparseMatrix& matrix);

// Joins the rows and columns of a square matrix into `n_nodes`, summing their entries.
// node_of[i] is where row and column i go.
SparseMatrix contracted(const SparseMatrix& matrix, std::span<const Index> node_of, Index n_nodes);

// The rows and columns `kept` of a square matrix.
SparseMatrix submatrix(const SparseMatrix& matrix, std::span<const Index> kept);

// Throws unless `matrix` is laid out as SparseView says.
template <class T>
void check_structure(const SparseView<T>& matrix, std::string_view name);

}  // namespace ulmus
