// Which sorted copies lie in a predicted class. A hidden file in their folder has a hash of each
// one's path, so a copy that a person moves is no longer among them.
#pragma once

#include <filesystem>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// `copy` is a path from the `folder`. False if the record cannot be written.
bool record_predicted_copy(const std::filesystem::path& folder, const std::filesystem::path& copy);

// Those rows of a folder's table; none for any other table.
std::vector<Index> predicted_copies(const Table& table);

}  // namespace ulmus
