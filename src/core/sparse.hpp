// Building and rearranging sparse matrices.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// A sparse matrix under construction: each row's entries, in any order.
using EntryRows = std::vector<std::vector<Entry>>;

// Sorts each row, sums entries that share a column and drops zeros.
SparseMatrix compress(EntryRows rows, Index cols);

// The same for one row, added below `matrix`. It reorders `entries`.
void append_row(SparseMatrix& matrix, std::vector<Entry>& entries);

// Calls visit(row, column, value) for every entry.
template <class Visit>
void for_each_entry(const SparseMatrix& matrix, Visit&& visit) {
  for (std::int32_t row = 0; row < matrix.rows(); ++row) {
    for (Index k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
      visit(row, matrix.columns[k], matrix.values[k]);
    }
  }
}

SparseMatrix transposed(const SparseMatrix& matrix);

// Joins the rows and columns of a square matrix into `n_groups`, summing their entries.
// group_of[i] is where row and column i go; -1 drops them.
SparseMatrix regrouped(const SparseMatrix& matrix, std::span<const Index> group_of, Index n_groups);

// The rows and columns `kept` of a square matrix.
SparseMatrix submatrix(const SparseMatrix& matrix, std::span<const Index> kept);

// Throws unless `matrix` is laid out as SparseView says.
template <class T>
void check_structure(const SparseView<T>& matrix, std::string_view name);

}  // namespace ulmus
