// What each column of a sheet is for: row numbers, the data's own cells, answers or notes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/format.hpp"
#include "schema/sheets/row_matching.hpp"

namespace ulmus {

// A sheet's columns, less those that Ulmus added.
struct SheetColumns {
  std::vector<SharedColumn> shared{};  // The table has them too.
  std::vector<Index> added{};
};

SheetColumns sheet_columns(const Table& sheet, const Table& table);

std::optional<Index> row_number_column(const Table& sheet);

std::vector<Index> filled_rows(const Table& table, Index column);

// The position in the data that a row's cell in the column of row `numbers` gives; below 0 if none.
Index stated_position(const Table& sheet, Index row, Index numbers);

// The row of the table that the sheet gives for each of its `rows`: by number, or else by position.
// If cells may find it too, one that is no row is -1.
std::vector<Index> stated_rows(const Table& sheet, const std::vector<Index>& rows,
                               const Table& table, bool has_cells);

// The sheet's column of answers. `earlier_name` is the header of the labels in earlier files.
Index answer_column(const Table& sheet, const Table& table, const ReadRequest& request,
                    const std::string& earlier_name, Summary& summary);

}  // namespace ulmus
