// Tags that each have a column of 0 and 1, or a key in a JSON object.
#pragma once

#include <vector>

#include "io/format.hpp"
#include "schema/labels/target_cells.hpp"

namespace ulmus {

// Two or more such columns among the `inputs`, in order, or else none. They are a model's tags, or
// those that the target option lists or whose object it names. Without it, they are the last run of
// such columns that are blank on the same rows, or on most.
std::vector<Index> find_tag_columns(const Table& table, const std::vector<Index>& inputs,
                                    const ReadRequest& request);

// The tags of `table.tag_columns`, as one cell for each row. A row of blanks has no label.
TargetCells tag_column_targets(const Table& table, Summary& summary);

}  // namespace ulmus
