#include "results/sorted_files.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/folder_names.hpp"
#include "io/output_columns.hpp"
#include "schema/labels/listed_labels.hpp"
#include "schema/labels/target_cells.hpp"

namespace ulmus {
namespace {

std::vector<Index> given_classes(const Labels& labels, Index row) {
  if (labels.values.empty()) return {labels.indices[row]};
  return indices_where(labels.values.cols(), [&](Index k) { return labels.values(row, k) == 1; });
}

// The positions of `names` among the classes, which gain any that they lack.
std::vector<Index> adding_classes(std::span<const std::string> names,
                                  std::vector<std::string>& classes) {
  return transformed(names, [&](const std::string& name) -> Index {
    auto found = std::ranges::find(classes, name);
    if (found == classes.end()) {
      found = std::ranges::find(classes, label_key(name),
                                [](const std::string& known) { return label_key(known); });
    }
    if (found == classes.end()) found = classes.insert(found, name);
    return found - classes.begin();
  });
}

}  // namespace

std::vector<SortedFile> sorted_files(const Table& table, const Results& results,
                                     const Labels* labels, std::span<const std::string> accepted,
                                     Summary& summary) {
  std::vector<std::string> classes = results.classes;
  std::vector<std::vector<Index>> chosen(table.rows());
  std::vector<SortedFile> files;
  for (Index row = 0; row < table.rows(); ++row) {
    SortedFile& file = files.emplace_back(SortedFile{table.text->cell(row, 0)});
    const auto unused = table.unused_labels.find(row);
    if (labels != nullptr && labels->is_labeled(row)) {
      chosen[row] = adding_classes(take(labels->classes, given_classes(*labels, row)), classes);
    } else if (unused != table.unused_labels.end()) {
      std::vector<std::string> names{unused->second};
      if (!results.chooses_one) names = split_tags(unused->second);
      if (!results.chooses_one) std::erase(names, no_tags);
      chosen[row] = adding_classes(names, classes);
    } else if (table.unreadable_rows.contains(row)) {
      file.folders = {unreadable_folder};
    } else if (is_blank(results, row) || (!accepted.empty() && accepted[row] != "yes")) {
      file.folders = {unsure_folder};
    } else {
      chosen[row] = results.chosen(results.values.row(row));
      file.is_predicted = true;
    }
  }
  const std::vector<std::string> folders = folder_names(classes);
  for (Index row = 0; row < table.rows(); ++row) {
    if (!files[row].folders.empty()) continue;
    files[row].folders = take(folders, chosen[row]);
    if (chosen[row].empty()) files[row].folders = {untagged_folder};
  }
  for (std::size_t k = 0; k < classes.size(); ++k) {
    if (folders[k] != classes[k])
      note(summary, "The subfolder for {} is {}.", shown(classes[k]), shown(folders[k]));
  }
  return files;
}

}  // namespace ulmus
