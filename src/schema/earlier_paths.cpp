#include "schema/earlier_paths.hpp"

#include <algorithm>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/named_files.hpp"
#include "system/files.hpp"

namespace ulmus {
namespace {

// Empty if no folder has the file.
std::filesystem::path found_in(const std::vector<std::filesystem::path>& folders,
                               std::string_view cell) {
  std::error_code unknown;
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path path = find_file(folder, cell);
    if (exists(path, unknown)) return os::normal_path(path);
  }
  return {};
}

}  // namespace

std::vector<std::filesystem::path> path_starts(const Table& table,
                                               const std::filesystem::path& previous) {
  const std::filesystem::path path = table.path;
  std::error_code unknown;
  if (is_directory(path, unknown)) return {path};
  std::vector<std::filesystem::path> folders;
  // The page names its sheet after the folder.
  const std::filesystem::path namesake = path.parent_path() / path.stem().stem();
  for (const std::filesystem::path& folder : {namesake, previous}) {
    if (is_directory(folder, unknown)) folders.push_back(folder);
  }
  folders.push_back(base_folder(path));
  return folders;
}

bool make_paths_absolute(const Table& data, const std::vector<std::filesystem::path>& folders,
                         std::vector<std::string>& cells) {
  const auto is_path = [](const std::string& cell) {
    return is_image_name(cell) || is_document_name(cell);
  };
  const auto is_in = [&](const std::vector<std::filesystem::path>& places) {
    return std::ranges::any_of(cells, [&](const std::string& cell) {
      return is_path(cell) && !found_in(places, cell).empty();
    });
  };
  if (2 * std::ranges::count_if(cells, is_path) <=
      std::ssize(cells) - std::ranges::count_if(cells, is_missing))
    return false;
  if (!is_in(folders)) {
    if (!data.lists_files() && !is_in({base_folder(data.path)})) return false;
    fail(phrase("the files that it names, such as {}, are not beside it",
                shown(*std::ranges::find_if(cells, is_path))),
         {phrase("give their folder before it, with another {}", option("learn_from")),
          phrase("move it to where its paths start")});
  }
  for (std::string& cell : cells) {
    if (!is_path(cell)) continue;
    const std::filesystem::path path = found_in(folders, cell);
    cell = (path.empty() ? os::normal_path(find_file(folders[0], cell)) : path).string();
  }
  return true;
}

}  // namespace ulmus
