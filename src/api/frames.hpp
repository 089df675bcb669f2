// A Python frame's way into the rules for columns and labels. It is no part of the public
// interface.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/typed_columns.hpp"
#include "schema/columns/column_kinds.hpp"
#include "ulmus/context.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {

// Reads the columns as a file's would be read: for a fit, or else as those `fitted`. Their names
// count only if the frame `has_header`. It `continues` if it is the first of several partitions.
ULMUS_API Features read_frame(const Context& context, Index n_rows,
                              std::vector<TypedColumn> columns, bool has_header, bool continues,
                              const ReadOptions& options,
                              const std::optional<std::vector<Column>>& fitted, Summary& summary);

// For each distinct label of a frame or an array, the position of the one that names its class, or
// -1 if it means "no label". Text follows a file's rules, and values of another type are classes as
// they stand. Only if labels `may_be_absent` does any mean none; -1 then does too.
ULMUS_API std::vector<Index> label_classes(const std::vector<std::string>& labels,
                                           const std::vector<Index>& counts, CellType type,
                                           bool may_be_absent, Summary& summary);

// A regression's target, from a frame's column of text. NaN is no label.
ULMUS_API Matrix<double> label_values(std::vector<std::optional<std::string_view>> texts,
                                      Summary& summary);

}  // namespace ulmus
