#include "schema/labels/listed_labels.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"

namespace ulmus {
namespace {

// A # that ends a tag, as in C#, is part of it.
std::string without_joining_hashes(std::string cell) {
  for (std::size_t k = 1; k + 1 < cell.size(); ++k) {
    if (cell[k] == '#' && cell[k + 1] != '#') cell[k] = tag_separator;
  }
  return cell;
}

}  // namespace

std::optional<std::vector<std::string>> listed_items(std::string_view cell, bool may_be_numbers) {
  using nlohmann::json;
  constexpr std::string_view choices = R"({"choices":)";
  if (cell.starts_with(choices) && cell.ends_with('}'))
    cell = trimmed(cell.substr(choices.size(), cell.size() - choices.size() - 1));
  if (!cell.starts_with('[')) return std::nullopt;
  std::string text(cell);
  if (text.find('"') == std::string::npos) std::ranges::replace(text, '\'', '"');
  if (!json::accept(text)) return std::nullopt;
  std::vector<std::string> items;
  for (const json& item : json::parse(text)) {
    if (item.is_structured() || (!item.is_string() && !may_be_numbers)) return std::nullopt;
    if (!item.is_null()) items.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  }
  return items;
}

std::vector<std::string> split_tags(const std::string& cell) {
  std::vector<std::string> tags;
  for (const std::string& item : listed_items(cell).value_or(std::vector{cell})) {
    for (const std::string_view part : split(item, tag_separator)) {
      if (!spelling_key(part).empty()) tags.push_back(code_text(trimmed(part), '.'));
    }
  }
  return tags;
}

void replace_joining_hashes(std::vector<std::string>& cells) {
  const std::unordered_set<std::string> distinct(cells.begin(), cells.end());
  bool joins_a_tag = false;
  for (const std::string& cell : distinct) {
    if (cell.find(tag_separator) != std::string::npos || listed_items(cell)) return;
    const std::string joined = without_joining_hashes(cell);
    for (const std::string_view tag : split(joined, tag_separator))
      joins_a_tag = joins_a_tag || (joined != cell && distinct.contains(std::string(tag)));
  }
  if (joins_a_tag) std::ranges::transform(cells, cells.begin(), without_joining_hashes);
}

}  // namespace ulmus
