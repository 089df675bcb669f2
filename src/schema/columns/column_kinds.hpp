// The rules that tell numbers, categories, dates and durations apart.
#pragma once

#include <vector>

#include "schema/columns/features.hpp"

namespace ulmus {

// Settles each column's kind, and reads its cells. The table's numbers move to the result.
Features read_features(Table& table, const std::vector<ColumnChoice>& choices, Summary& summary);

}  // namespace ulmus
