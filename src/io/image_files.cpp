#include "io/image_files.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/text.hpp"

namespace ulmus {

bool is_image_name(std::string_view name) {
  constexpr std::array endings{".jpg",  ".jpeg", ".jfif", ".png",  ".webp", ".tif",
                               ".tiff", ".bmp",  ".gif",  ".heic", ".heif"};
  const std::size_t point = name.rfind('.');
  return point != std::string_view::npos &&
         std::ranges::count(endings, folded(name.substr(point))) > 0;
}

std::filesystem::path base_folder(const std::filesystem::path& table) {
  std::error_code unknown;
  return is_directory(table, unknown) ? table : table.parent_path();
}

std::filesystem::path find_image(const std::filesystem::path& base, std::string_view cell) {
  std::string with_slashes(cell);
  std::ranges::replace(with_slashes, '\\', '/');
  std::error_code unknown;
  for (const std::filesystem::path& path :
       {base / cell, base / with_slashes, std::filesystem::path(with_slashes)}) {
    if (exists(path, unknown)) return path;
  }
  return base / cell;
}

}  // namespace ulmus
