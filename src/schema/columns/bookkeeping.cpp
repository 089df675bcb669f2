#include "schema/columns/bookkeeping.hpp"

#include <algorithm>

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
  const auto position = [&](std::string_view name) {
    return std::ranges::find(table.fields, name, &Field::name) - table.fields.begin();
  };
  const auto is_present = [&](std::string_view name) { return position(name) < table.cols(); };
  std::set<Index> fields;
  for (const Tool* tool : {&label_studio, &doccano}) {
    if (!std::ranges::all_of(tool->signs, is_present)) continue;
    for (const std::string_view name : tool->bookkeeping) fields.insert(position(name));
  }
  fields.erase(table.cols());
  return fields;
}

}  // namespace ulmus
