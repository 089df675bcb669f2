// What the parts of some data hold together: rows, categories and classes. Schemas add up, so each
// part is read by itself, in any process.
#pragma once

#include <string>
#include <vector>

#include "schema/labels/labels.hpp"

namespace ulmus {

struct PartSchema {
  // The first part decides their kinds and units, and all parts their categories.
  std::vector<Column> columns{};
  std::vector<bool> is_filled{};  // Whether a column has any cell. Empty if no cells were added.
  double cells_per_row = 0;       // That the first part stores.
  Index n_rows = 0;
  Index n_labeled = 0;
  LabelCounts class_sizes{};  // By each spelling of a class.
};

// What the first part decides. It counts none of that part's rows or categories.
ULMUS_API PartSchema first_schema(const Samples& first);

// Of a part that was read with the first one's kinds of columns.
ULMUS_API PartSchema schema_of(const Samples& samples);
// Of a part's labels, which may name their classes in any order.
ULMUS_API PartSchema schema_of(const Labels& labels);
PartSchema schema_of(const TargetCells& target, Task task);

// Adds later parts. Throws once there are too many classes or categories.
ULMUS_API void merge(const PartSchema& later, PartSchema& total);

// Marks as ignored the columns that are empty in all parts.
ULMUS_API void leave_out_empty_columns(PartSchema& schema, Summary& summary);

// The classes of all parts, in a model's order.
ULMUS_API std::vector<std::string> classes_of(const PartSchema& schema, const SpellingRule& rule);

}  // namespace ulmus
