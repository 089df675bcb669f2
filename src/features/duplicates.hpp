#pragma once

#include <vector>

#include "core/row_source.hpp"

namespace ulmus {

// Rows grouped by identity.
struct RowGroups {
  std::vector<Index> first_row;  // For each group.
  std::vector<Index> group_of;   // For each row.
};

// Groups are numbered in the order of their first rows. With `also`, two rows are the same only if
// they are the same there too.
RowGroups group_identical_rows(const RowSource& source, const RowSource* also = nullptr);

}  // namespace ulmus
