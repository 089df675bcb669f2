// Which subfolders each file of a folder belongs in.
#pragma once

#include <span>
#include <vector>

#include "io/folder_copies.hpp"
#include "io/format.hpp"

namespace ulmus {

// A given label decides, and else the result. `labels` is null for new rows. `accepted` is empty,
// or the cells of ulmus_accepted.
std::vector<SortedFile> sorted_files(const Table& table, const Results& results,
                                     const Labels* labels, std::span<const std::string> accepted,
                                     Summary& summary);

}  // namespace ulmus
