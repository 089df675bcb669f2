// A folder of images, as a table of their paths. A subfolder's name is its images' label.
#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/format.hpp"
#include "io/image_files.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

class PathCells final : public TextCells {
 public:
  explicit PathCells(std::vector<std::string> paths) : paths_(std::move(paths)) {}
  std::string_view cell(Index row, Index /*column*/) const override { return paths_[row]; }

 private:
  std::vector<std::string> paths_;
};

// What systems and file servers leave beside the photos.
bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" || name == "Thumbs.db";
}

bool is_other_photo(const fs::path& path) {
  static const std::set<std::string> endings{".avif", ".jxl", ".svg", ".dng",
                                             ".cr2",  ".cr3", ".nef", ".arw"};
  return endings.contains(extension_of(path));
}

// The paths from `root`, sorted. Links are followed, but each folder is entered once.
std::vector<std::string> image_paths(const fs::path& root, Summary& summary) {
  std::vector<std::string> paths;
  std::vector<std::string> unread;
  std::set<fs::path> entered{canonical(root)};
  for (fs::recursive_directory_iterator entry(root,
                                              fs::directory_options::follow_directory_symlink);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    std::error_code broken_link;
    const bool is_folder = entry->is_directory(broken_link);
    if (is_hidden(name) || (is_folder && !entered.insert(canonical(entry->path())).second)) {
      entry.disable_recursion_pending();
    } else if (!is_folder && (is_image_name(name) || is_other_photo(name))) {
      (is_image_name(name) ? paths : unread).push_back(entry->path().lexically_relative(root));
    }
  }
  std::ranges::sort(paths);
  std::ranges::sort(unread);
  const Phrase convert = phrase("save them as JPEG, PNG, WebP or TIFF");
  if (paths.empty()) fail(phrase("the folder has no images that can be read"), {convert});
  if (!unread.empty()) {
    warn(summary, {}, phrase("images of other types are passed over: {}", shown_list(unread)),
         {convert});
  }
  return paths;
}

void warn_of_unlabeled_folders(const std::vector<std::string>& labels, const ReadOptions& options,
                               Summary& summary) {
  for (const std::string& name : std::set(labels.begin(), labels.end())) {
    const std::string lower = folded(name);
    if ((lower.starts_with("unlabel") || lower == "unsorted") &&
        std::ranges::count(options.unlabeled, name) == 0) {
      warn(summary, {}, phrase("the subfolder {} is taken for a class", shown(name)),
           {phrase("if its images have no label, use {}", option("unlabeled", name))});
    }
  }
}

// The first folder of a path. Beside a folder "train", those that name such a split are passed
// over.
std::string class_folder(std::string_view path, bool has_splits) {
  static const std::set<std::string> splits{"train", "training", "test",       "testing",
                                            "val",   "valid",    "validation", "dev"};
  const std::vector<std::string_view> parts = split(path, '/');
  const std::size_t level = has_splits && splits.contains(folded(parts[0])) ? 1 : 0;
  return level + 1 < parts.size() ? std::string(parts[level]) : "";
}

Table read_folder(Source& source, const ReadRequest& request) {
  Table table{.fields = {{"file", CellType::image}}, .header = {"file"}};
  table.dialect.has_separator = false;
  std::vector<std::string> paths;
  try {
    paths = image_paths(source.path(), table.summary);
  } catch (const fs::filesystem_error& error) {
    fail("cannot read all of the folder: {}", error.code().message());
  }
  LabelList& labels = table.labels.emplace(LabelList{.array_shape = {std::ssize(paths)}});
  // A class "train", beside "car", holds images and no folders.
  const bool has_splits = std::ranges::any_of(paths, [](const std::string& path) {
    const std::string top = folded(class_folder(path, false));
    return (top == "train" || top == "training") && !class_folder(path, true).empty();
  });
  for (const std::string& path : paths) labels.cells.push_back(class_folder(path, has_splits));
  if (request.wants_labels())
    warn_of_unlabeled_folders(labels.cells, request.options, table.summary);
  table.row_shape = {std::ssize(paths)};
  table.text = std::make_shared<const PathCells>(std::move(paths));
  return table;
}

}  // namespace

bool holds_parquet_parts(const Source& source) {
  bool has_parts = false;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(source.path(), unreadable), end;
       source.is_folder() && entry != end; entry.increment(unreadable)) {
    if (is_image_name(entry->path().native())) return false;
    has_parts = has_parts || extension_of(entry->path()) == ".parquet";
  }
  return has_parts;
}

Format folder_format() {
  return {.description = "a folder",
          .recognizes =
              [](Source& source) { return source.is_folder() && !holds_parquet_parts(source); },
          .read = read_folder,
          .read_labels = [](Source& /*source*/) -> LabelFile {
            fail("this is a folder, where a file of labels is expected");
          }};
}

}  // namespace ulmus
