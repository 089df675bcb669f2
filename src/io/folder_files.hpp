// Which files of a folder are its rows.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

struct FolderFiles {
  CellType type = CellType::image;   // Or CellType::document.
  std::vector<std::string> paths{};  // From the folder, and sorted.
};

// The folder's images or its documents, of which there is at least one.
FolderFiles list_folder(const std::filesystem::path& root, const ReadRequest& request,
                        Summary& summary);

}  // namespace ulmus
