// Where the images and documents are that an earlier file names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// The folders from which the table's paths may start, the likeliest first. `previous` is the last
// folder that was given before it, if any.
std::vector<std::filesystem::path> path_starts(const Table& table,
                                               const std::filesystem::path& previous);

// Starts each path from the first of the `folders` that has its file. Two weeks may each have a
// 001.jpg, so none may be left to start from the data's folder. False if the cells name no files.
bool make_paths_absolute(const Table& data, const std::vector<std::filesystem::path>& folders,
                         std::vector<std::string>& cells);

}  // namespace ulmus
