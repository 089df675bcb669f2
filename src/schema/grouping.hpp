// The columns that ReadOptions::group and ReadOptions::order name.
#pragma once

#include <vector>

#include "schema/dataset.hpp"

namespace ulmus {

// Has them read, even if they are no features.
void choose_grouping(const Table& table, const ReadOptions& options,
                     std::vector<ColumnChoice>& choices);

// Gives each row its entity and time, once the features are read. The group's column is then left
// out, and so is the order's unless it was a feature among the `usual` choices.
void read_grouping(const ReadOptions& options, const std::vector<ColumnChoice>& usual,
                   std::vector<ColumnChoice>& choices, Dataset& data);

}  // namespace ulmus
