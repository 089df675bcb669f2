// Whole files in and out. The path "-" is standard input or output.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace ulmus {

// The file's bytes, unzipped if it is gzip. `check` sees them as they grow, and may throw.
std::string read_file(const std::filesystem::path& path,
                      const std::function<void(std::string_view)>& check = {});

// Writes a temporary file, flushes it and renames it, so that `path` is whole at every moment.
// A name that ends in .gz is zipped.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Text from one encoding to another. The error for a bad byte names its line.
std::string recode(std::string_view text, const std::string& from, const std::string& to);

}  // namespace ulmus
