#include "schema/labels/tags.hpp"

#include <unordered_map>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/labels/labels.hpp"
#include "schema/labels/listed_labels.hpp"
#include "schema/labels/misspellings.hpp"

namespace ulmus {
namespace {

// Where no cell has several tags, they may be written in some other way.
void check_single_tags(const Labels& labels, Summary& summary) {
  const std::vector<std::string>& tags = labels.classes;
  const auto is_number = [](const std::string& tag) { return parse_double(tag).has_value(); };
  if (labels.name.ends_with(']') && std::ranges::all_of(tags, is_number)) {
    fail_at({.column_name = labels.name},
            phrase("it is one item of a list of numbers, which is read as columns"),
            {phrase(R"(write the tags as texts, as in ["1", "2"])")});
  }
  const auto is_mark = [](const std::string& tag) {
    return tag == "0" || tag == "1" || tag == "-1";
  };
  if (!tags.empty() && std::ranges::all_of(tags, is_mark)) {
    warn(summary, {.column_name = labels.name},
         phrase("only one column holds tags, so its 0 and 1 are taken for the names of tags"),
         {phrase("if each tag has a column, name them all, as in {}", option("target", "A,B,C"))});
  }
  const auto joined = std::ranges::find_if(
      tags, [](const std::string& tag) { return tag.find_first_of(",;") != std::string::npos; });
  if (joined == tags.end()) return;
  warn(summary, {}, phrase("{} is taken for one tag", shown(*joined)),
       {phrase("if it is several, put {} between them", tag_separator)});
}

void name_tags(LabelCounts counts, const ReadRequest& request, Labels& labels, Summary& summary) {
  std::vector<std::string> declared = request.options.classes;
  std::erase(declared, no_tags);
  declare_classes(declared, counts);
  // A model's tags are scored even where no row has them.
  for (const std::string& tag : request.layout ? request.layout->classes : declared)
    counts[code_text(trimmed(tag), '.')] += max_rows;
  if (std::ssize(counts) > max_classes) {
    fail(phrase("the target has {} tags, and the limit is {}", counts.size(), max_classes),
         {phrase("name the column of tags with {}", option("target"))});
  }
  name_classes(counts, request.known_classes(), labels, summary);
}

}  // namespace

std::vector<std::string> tags_in(const std::string& cell) {
  std::vector<std::string> tags = split_tags(cell);
  const auto n_none =
      std::erase_if(tags, [](const std::string& tag) { return spelling_key(tag) == no_tags; });
  if (n_none > 0 && !tags.empty())
    fail("the label {} has tags beside '{}', which means no tags", shown(cell), no_tags);
  return tags;
}

void check_tag_name(const std::string& name) {
  if (tags_in(name).size() == 1 && name.find(tag_separator) == std::string::npos) return;
  fail("a tag cannot be named {}: in a cell, {} parts tags and '{}' is no tag", shown(name),
       tag_separator, no_tags);
}

Labels tag_labels(const TargetCells& target, const ReadRequest& request, Summary& summary) {
  const Index n_rows = std::ssize(target.cells);
  std::unordered_map<std::string, std::vector<std::string>> of_cells;
  LabelCounts counts;
  for (Index row = 0; row < n_rows; ++row) {
    const auto [found, is_new] = of_cells.try_emplace(target.cells[row]);
    if (is_new) {
      found->second = locating_errors([row](Place& place) { place.row = row + 1; },
                                      [&] { return tags_in(target.cells[row]); });
    }
    for (const std::string& tag : found->second) ++counts[tag];
  }
  Labels labels{.name = target.name};
  name_tags(counts, request, labels, summary);
  if (!holds_tags(target)) check_single_tags(labels, summary);

  // Each spelling is matched to its tag as a cell is to its class.
  const TargetCells spellings{transformed(counts, &LabelCounts::value_type::first)};
  const std::vector<std::int32_t> columns = labels_like(labels, spellings, Task::classify).indices;
  std::vector<Index> sizes(labels.classes.size());
  labels.values = Matrix<double>(n_rows, std::max<Index>(std::ssize(labels.classes), 1));
  for (Index row = 0; row < n_rows; ++row) {
    if (target.cells[row].empty()) std::ranges::fill(labels.values.row(row), not_a_number);
    for (const std::string& tag : of_cells[target.cells[row]]) {
      const Index k =
          columns[std::ranges::lower_bound(spellings.cells, tag) - spellings.cells.begin()];
      labels.values(row, k) = 1;
      ++sizes[k];
    }
  }
  if (request.known_classes().empty()) warn_of_misspelt_classes(labels.classes, sizes, summary);
  return labels;
}

TargetCells indicator_targets(const LabelList& matrix) {
  const Index n_tags = matrix.array_shape.back();
  std::vector<std::string> names(n_tags);
  for (Index k = 0; k < n_tags; ++k) names[k] = std::to_string(k);
  TargetCells target;
  for (Index row = 0; row < std::ssize(matrix.numbers) / n_tags; ++row) {
    const auto marks = std::span(matrix.numbers).subspan(row * n_tags, n_tags);
    const bool is_open =
        std::ranges::all_of(marks, [](double x) { return x == -1 || std::isnan(x); });
    if (!is_open && !std::ranges::all_of(marks, [](double x) { return x == 0 || x == 1; }))
      fail_at({.row = row + 1}, "its tags must each be 0 or 1, or else all -1 or NaN");
    target.cells.push_back(is_open ? "" : tags_text(names, marks));
  }
  return target;
}

bool holds_tags(const TargetCells& column) {
  return std::ranges::any_of(column.cells, [](const std::string& cell) {
    return cell.find(tag_separator) != std::string::npos || listed_items(cell);
  });
}

}  // namespace ulmus
