// A data file's rows with what Ulmus adds, as the bytes of a file.
#pragma once

#include "table/dataset.hpp"

namespace ulmus {

// The name of `path` chooses between text and .npy.
std::string results_bytes(const Dataset& data, const Results& results,
                          const std::filesystem::path& path);

std::string sheet_bytes(const Dataset& data, std::span<const Index> rows,
                        const std::filesystem::path& path);

}  // namespace ulmus
