// A folder of images or documents, as a table of their paths. A subfolder's name is their label.
#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/folder_files.hpp"
#include "io/folder_names.hpp"
#include "io/format.hpp"

namespace ulmus {
namespace {

class PathCells final : public TextCells {
 public:
  explicit PathCells(std::vector<std::string> paths) : paths_(std::move(paths)) {}
  std::string_view cell(Index row, Index /*column*/) const override { return paths_[row]; }

 private:
  std::vector<std::string> paths_;
};

void warn_of_unlabeled_folders(const std::vector<std::string>& labels, const ReadOptions& options,
                               Summary& summary) {
  for (const std::string& name : std::set(labels.begin(), labels.end())) {
    const std::string lower = folded(name);
    if ((lower.starts_with("unlabel") || lower == "unsorted") &&
        std::ranges::count(options.unlabeled, name) == 0) {
      warn(summary, {}, phrase("the subfolder {} is taken for a class", shown(name)),
           {phrase("if its files have no label, use {}", option("unlabeled", name))});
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
  const bool has_class = level + 1 < parts.size() && !is_classless_folder(parts[level]);
  return has_class ? std::string(parts[level]) : "";
}

Table read_folder(Source& source, const ReadRequest& request) {
  Table table{.header = {"file"}};
  table.dialect.has_separator = false;
  auto [type, paths] = list_folder(source.path(), request, table.summary);
  table.fields = {{"file", type}};
  LabelList& labels = table.labels.emplace(LabelList{.array_shape = {std::ssize(paths)}});
  // A class "train", beside "car", holds files and no folders.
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
