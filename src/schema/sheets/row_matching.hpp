// Finding a sheet's rows in a table by the cells that they repeat, after either has been sorted, or
// saved by a spreadsheet in its own spelling.
#pragma once

#include <list>
#include <span>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

struct SharedColumn {
  Index in_sheet = 0;
  Index in_table = 0;
};

struct RowMatches {
  // For each of the sheet's rows that was asked for: the table's rows that fit it, in order. It is
  // the stated row alone if that fits.
  std::vector<std::span<const Index>> rows{};
  // The storage that `rows` views. Sheet rows with the same cells share one list.
  std::list<std::vector<Index>> row_lists{};
  // Columns most of whose cells the table does not have. They were passed over.
  std::vector<SharedColumn> rewritten{};
  // Whether each row that fits none is the stated one, after an edit to a lesser part of it.
  std::vector<bool> was_edited{};
};

// stated[k] is the row that the sheet gives for sheet_rows[k], or -1. Both tables are of text.
RowMatches match_rows(const Table& sheet, std::span<const Index> sheet_rows,
                      std::span<const Index> stated, const Table& table,
                      std::span<const SharedColumn> columns);

}  // namespace ulmus
