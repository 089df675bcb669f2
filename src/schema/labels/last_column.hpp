// The target of a file that says nothing of it.
#pragma once

#include <optional>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

// Why the target must be named, where any of the `candidates` may be the last column.
Phrase unclear_target(const Table& table, const std::vector<Index>& candidates);

// Whether a column holds free text or vectors, and so is a feature.
bool is_surely_feature(const Table& table, Index field);

// The last of the `inputs`, if it can hold labels. Otherwise it is the one with a name such as
// "label", or none if the last is surely a feature. Throws where that leaves a doubt.
std::optional<Index> last_or_named(const Table& table, const std::vector<Index>& inputs);

// In a labelling tool's export: the only one of the `inputs` that can hold labels, or else the one
// with such a name. Throws if there is none.
Index exported_target(const Table& table, const std::vector<Index>& inputs);

}  // namespace ulmus
