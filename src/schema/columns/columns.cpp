#include "schema/columns/columns.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

std::vector<Index> match_by_position(const std::vector<Column>& wanted, Index n_given) {
  const Index n_used = std::ranges::count_if(wanted, is_used);
  if (n_given != std::ssize(wanted) && n_given != n_used) {
    fail("there are {}, but the model was trained on {}", counted(n_given, "feature column"),
         wanted.size());
  }
  std::vector<Index> positions;
  Index next = 0;
  for (const Column& column : wanted) {
    positions.push_back(is_used(column) ? next : -1);
    if (is_used(column) || n_given != n_used) ++next;
  }
  return positions;
}

}  // namespace

std::vector<Index> match_columns(const std::vector<Column>& wanted,
                                 const std::vector<std::string>& names) {
  if (wanted.empty() || names.empty() || wanted[0].name.empty() || names[0].empty()) {
    return match_by_position(wanted, std::ssize(names));
  }
  // A name that is used twice matches in order. Case counts only where it tells names apart.
  const auto loose = [](const std::string& name) { return folded(trimmed(name)); };
  std::set<std::string_view> exact;
  std::map<std::string, Index> n_spellings;
  for (const Column& column : wanted) {
    if (exact.insert(column.name).second) ++n_spellings[loose(column.name)];
  }
  const std::set<std::string_view> given(names.begin(), names.end());
  const auto key_of = [&](const std::string& name) {
    const bool settled = exact.contains(name) && given.contains(name);
    return settled || n_spellings[loose(name)] > 1 ? "=" + name : "~" + loose(name);
  };
  std::multimap<std::string, Index> unmatched;
  for (Index j = 0; j < std::ssize(names); ++j) unmatched.emplace(key_of(names[j]), j);
  std::vector<Index> positions;
  std::vector<std::string> missing;
  for (const Column& column : wanted) {
    const std::string key = key_of(column.name);
    const auto found = unmatched.lower_bound(key);
    const bool present = found != unmatched.end() && found->first == key;
    if (!present && column.kind != ColumnKind::ignored) missing.push_back(column.name);
    positions.push_back(present && column.kind != ColumnKind::ignored ? found->second : -1);
    if (present) unmatched.erase(found);
  }
  if (!missing.empty()) {
    fail("the model needs the {} {}, which the data lacks",
         missing.size() == 1 ? "column" : "columns", shown_list(missing));
  }
  return positions;
}

std::vector<std::string> names_of(const std::vector<Column>& columns) {
  return transformed(columns, &Column::name);
}

Place column_place(const std::vector<Column>& columns, Index position) {
  return {.column = position + 1, .column_name = columns[position].name};
}

std::optional<Index> find_named(const std::vector<std::string>& names, const std::string& name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, folded(name), folded);
  if (name.empty() || found == names.end()) return std::nullopt;
  return found - names.begin();
}

Index find_column(const std::vector<std::string>& names, const std::string& name,
                  const char* option_name) {
  if (const auto named = find_named(names, std::string(trimmed(name)))) return *named;
  const Index position = parse_index(name).value_or(0);
  if (position >= 1 && position <= std::ssize(names)) return position - 1;
  if (names.empty() || names[0].empty()) {
    fail("{} {}: the columns have no names; give a position from 1 to {}", option(option_name),
         shown(name), names.size());
  }
  fail("{} {}: there is no such column; there are {}", option(option_name), shown(name),
       shown_list(names));
}

}  // namespace ulmus
