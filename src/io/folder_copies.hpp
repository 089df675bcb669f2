// Copies files into subfolders, and never moves or replaces one. check_output_folder() is here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ulmus/context.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

struct SortedFile {
  std::filesystem::path path{};        // From the input folder.
  std::vector<std::string> folders{};  // Each is one name; see folder_names().
  bool is_predicted = false;
};

// A file that `output` already has is not copied again. If it is in a subfolder where it does not
// belong, perhaps by a person's hand, it stays there alone, with a warning.
void copy_into_folders(const Context& context, const std::filesystem::path& input,
                       std::vector<SortedFile> files, const std::filesystem::path& output,
                       Summary& summary);

}  // namespace ulmus
