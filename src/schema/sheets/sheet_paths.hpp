#pragma once

#include "io/table.hpp"

namespace ulmus {

// If `table` is a folder: the sheet with each path spelt as the folder has it. A sheet may give
// paths from another place, or a file's name alone where only one has it.
Table with_paths_from(const Table& table, Table sheet);

}  // namespace ulmus
