// Columns whose source gives their types: those of a frame, or of a Parquet or JSON Lines file.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// A view of the source's cells, which any thread may read.
struct TypedColumn {
  Field field{};
  Index n_rows = 0;
  // The field's type says which of these two is set. NaN and an absent text are nulls.
  std::function<double(Index row)> number{};
  std::vector<std::optional<std::string_view>> texts{};
  // If set, a number in the digits of its stored type, which a double may not keep.
  std::function<std::string(Index row)> spelling{};
  std::shared_ptr<const void> storage{};
};

// Gives its columns to a table that has its origin and its number of rows. Without a `decimal`,
// the cells settle that mark. `lines` has each row's line, if the source has lines.
void set_columns(Table& table, std::vector<TypedColumn> columns, std::optional<char> decimal = {},
                 std::vector<Index> lines = {});

}  // namespace ulmus
