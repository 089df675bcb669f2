#include "io/named_files.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "core/text.hpp"
#include "system/files.hpp"

namespace ulmus {
namespace {

bool ends_in(std::string_view name, std::initializer_list<std::string_view> endings) {
  const std::size_t point = name.rfind('.');
  return point != std::string_view::npos &&
         std::ranges::count(endings, folded(name.substr(point))) > 0;
}

// A drive's letter may stand for a server, and one server's name for another's.
bool is_on_server(const std::filesystem::path& folder, const std::string& server) {
  return server == os::server_of(os::normal_path(folder)) ||
         server == os::server_of(os::real_path(folder));
}

}  // namespace

bool is_image_name(std::string_view name) {
  return ends_in(name, {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif",
                        ".heic", ".heif"});
}

bool is_document_name(std::string_view name) {
  return ends_in(name, {".txt", ".md", ".html", ".htm", ".eml", ".pdf", ".docx"});
}

std::filesystem::path base_folder(const std::filesystem::path& table) {
  std::error_code unknown;
  return is_directory(table, unknown) ? table : table.parent_path();
}

std::filesystem::path find_file(const std::filesystem::path& base, std::string_view cell) {
  std::string with_slashes(cell);
  std::ranges::replace(with_slashes, '\\', '/');
  // A table from someone else must not make the system log in to their server.
  const std::string server = os::server_of(with_slashes);
  if (!server.empty() && !is_on_server(base / ".", server))
    return base / with_slashes.erase(0, with_slashes.find_first_not_of('/'));
  if (!server.empty()) return with_slashes;
  std::error_code unknown;
  for (const std::filesystem::path& path :
       {base / cell, base / with_slashes, std::filesystem::path(with_slashes)}) {
    if (exists(path, unknown)) return path;
  }
  return base / cell;
}

}  // namespace ulmus
