// Telling an image or a document by its name, and finding the file that a cell names.
#pragma once

#include <filesystem>
#include <string_view>

namespace ulmus {

bool is_image_name(std::string_view name);
bool is_document_name(std::string_view name);

// The folder that a table's paths start from: the table's own, or the table if it is a folder.
std::filesystem::path base_folder(const std::filesystem::path& table);

// The path from `base`, or else from the working directory if only that exists. A backslash may
// stand for a slash.
std::filesystem::path find_file(const std::filesystem::path& base, std::string_view cell);

}  // namespace ulmus
