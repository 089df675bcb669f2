#include "schema/columns/bookkeeping.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {

std::set<Index> bookkeeping_fields(const Table& table) {
  struct Tool {
    std::vector<std::string_view> signs;
    std::vector<std::string_view> bookkeeping;
  };
  static const Tool label_studio{
      {"annotation_id", "lead_time"},
      {"id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement"}};
  static const Tool doccano{{"id", "label", "Comments"}, {"id", "Comments"}};
  const auto is_present = [&](std::string_view name) {
    return table.field_named(name).has_value();
  };
  std::set<Index> fields;
  for (const Tool* tool : {&label_studio, &doccano}) {
    if (!std::ranges::all_of(tool->signs, is_present)) continue;
    for (const std::string_view name : tool->bookkeeping) {
      if (const std::optional<Index> j = table.field_named(name)) fields.insert(*j);
    }
  }
  return fields;
}

std::vector<Index> input_fields(const Table& table) {
  std::vector<Index> fields = all_indices(table.cols());
  if (table.origin != Origin::file) return fields;
  std::erase_if(fields, [&](Index j) { return is_ulmus_column(table.fields[j].name); });
  if (fields.empty()) fail("it holds only columns that Ulmus wrote, and no features");
  return fields;
}

std::vector<Index> possible_targets(const Table& table) {
  const std::set<Index> bookkeeping = bookkeeping_fields(table);
  std::vector<Index> fields = input_fields(table);
  std::erase_if(fields, [&](Index j) { return bookkeeping.contains(j); });
  if (fields.empty()) fail("it holds only a labelling tool's records, and no features");
  return fields;
}

}  // namespace ulmus
