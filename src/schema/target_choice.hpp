// Where a table's labels are: in one of its columns, beside it, or in files of their own.
#pragma once

#include <optional>
#include <utility>

#include "schema/labels/target_cells.hpp"

namespace ulmus {

// The labels that came with the table, in a column or beside it. Empty if they are not wanted.
TargetCells table_targets(const Table& table, std::optional<Index> column,
                          const ReadRequest& request, Summary& summary);

// The target's column, if it has one, and a cell for each row. The labels may show an array to be a
// stack of images, which it then becomes.
std::pair<std::optional<Index>, TargetCells> find_target(Table& table, const ReadRequest& request,
                                                         Summary& summary);

}  // namespace ulmus
