// What a table means: which column is the target, and what each of the others is.
#pragma once

#include <memory>
#include <vector>

#include "io/format.hpp"
#include "schema/columns/features.hpp"
#include "schema/labels/labels.hpp"

namespace ulmus {

struct Dataset {
  Table table{};  // It has given up its numbers, and is kept to write the rows again.
  Features features{};
  // This includes the label files' labels. Each row has a cell, unless it is a frame's.
  TargetCells target{};
  Summary summary{};
  // Set if the features go on beyond the table's rows, with those of earlier files. It knows their
  // places.
  std::shared_ptr<const TextCells> joined_cells{};
};

// Applies the rules of docs/data.md. With a layout, columns are read as it has them.
Dataset interpret(Table table, const ReadRequest& request);

// The two steps of interpret(). The first leaves the features empty.
Dataset with_target(Table table, const ReadRequest& request);
Dataset with_features(Dataset data, const ReadRequest& request);

// Interprets a later batch of a file, whose columns have the kinds and target of its `first`.
Dataset interpret_like(Table table, const Dataset& first, const ReadRequest& request);

// Adds the note that says how a file was read, given all its rows and columns.
void describe_reading(const Dataset& data, Index n_rows, const std::vector<Column>& columns,
                      Summary& summary);

}  // namespace ulmus
