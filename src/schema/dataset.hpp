// What a table means: which column is the target, and what each of the others is.
#pragma once

#include <optional>
#include <vector>

#include "io/format.hpp"
#include "schema/column_kinds.hpp"
#include "schema/labels.hpp"

namespace ulmus {

struct Dataset {
  Table table{};  // Without its numbers, for writing the rows again.
  Features features{};
  // With those of the label files. Each row has a cell, unless it is a frame's.
  TargetCells target{};
  Summary summary{};
};

// Applies the rules of docs/data.md. With a layout, columns are read as it has them.
Dataset interpret(Table table, const ReadRequest& request);

// A later batch of a file, whose columns have the kinds and target of its `first`.
Dataset interpret_like(Table table, const Dataset& first, const ReadRequest& request);

// The note that says how a file was read, given all its rows and columns.
void describe_reading(const Dataset& data, Index n_rows, const std::vector<Column>& columns,
                      Summary& summary);

}  // namespace ulmus
