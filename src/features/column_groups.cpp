#include "features/column_groups.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// A guess at how much a column says, for when no label can tell.
double promise(const Column& column) {
  if (column.kind == ColumnKind::image || !column.content) return infinity;
  double bytes = 0;
  for (const std::string& cell : column.content->cells) bytes += static_cast<double>(cell.size());
  return bytes;
}

template <class Test>
Samples keeping(const Samples& samples, Test is_kept) {
  std::vector<Column> columns = samples.columns();
  for (Index j = 0; j < samples.cols(); ++j) {
    if (!is_kept(j)) columns[j] = {columns[j].name, ColumnKind::ignored};
  }
  return {samples.values(), std::move(columns)};
}

// A template's sentence may be just what tells the class, and n-grams are enough to find it.
Samples verbatim(const Samples& group, Index j) {
  std::vector<Column> columns = group.columns();
  columns[j].keeps_boilerplate = true;
  columns[j].encoder.clear();
  columns[j].fingerprint.clear();
  return {group.values(), std::move(columns)};
}

}  // namespace

std::vector<Samples> column_groups(const Samples& samples) {
  const std::vector<Column>& columns = samples.columns();
  std::vector<Index> contents =
      indices_where(samples.cols(), [&](Index j) { return has_content(columns[j]); });
  if (contents.empty()) return {samples};
  std::ranges::stable_sort(contents, std::greater(), [&](Index j) { return promise(columns[j]); });
  std::vector<Samples> groups = transformed(contents, [&](Index content) {
    return keeping(samples, [content](Index j) { return j == content; });
  });
  if (std::ranges::count_if(columns, is_used) > std::ssize(contents))
    groups.push_back(keeping(samples, [&](Index j) { return !has_content(columns[j]); }));
  const bool has_joint = groups.size() > 1;
  for (std::size_t k = 0; k < contents.size(); ++k) {
    if (!columns[contents[k]].boilerplate.empty())
      groups.push_back(verbatim(groups[k], contents[k]));
  }
  if (has_joint) groups.push_back(samples);
  return groups;
}

Index group_position(const std::vector<Samples>& groups, const std::vector<Column>& columns) {
  return std::ranges::find(groups, group_name(columns),
                           [](const Samples& group) { return group_name(group.columns()); }) -
         groups.begin();
}

GroupKind group_kind(const std::vector<Column>& group) {
  if (std::ranges::none_of(group, has_content)) return GroupKind::tabular;
  if (std::ranges::count_if(group, is_used) > 1) return GroupKind::joint;
  return std::ranges::any_of(group, &Column::keeps_boilerplate) ? GroupKind::verbatim
                                                                : GroupKind::content;
}

std::string group_name(const std::vector<Column>& group) {
  if (group_kind(group) == GroupKind::tabular) return "the other columns";
  if (group_kind(group) == GroupKind::joint) return "all columns together";
  const Index j = std::ranges::find_if(group, has_content) - group.begin();
  return place_text(column_place(group, j)) +
         (group[j].keeps_boilerplate ? " with its recurring sentences" : "");
}

}  // namespace ulmus
