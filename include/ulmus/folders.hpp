// Outputs beside a folder of images or documents. docs/folders.md has the rules.
#pragma once

#include <filesystem>
#include <string>

#include "ulmus/data_file.hpp"

namespace ulmus {

// Whether the name ends in a slash, or is a folder's. Results that are written there are copies of
// the input's files, in a subfolder for each class.
ULMUS_API bool names_folder(const std::filesystem::path& output);

// Throws if the files of `source` could not be copied into `output`, so that a long run can fail
// before it starts.
ULMUS_API void check_output_folder(const std::filesystem::path& output, const std::string& source);

// Whether `path` is a document in the folder `source`, which no output may replace.
ULMUS_API bool is_document_of(const std::filesystem::path& path, const std::string& source);

}  // namespace ulmus
