// What a search asks for. docs/exploring.md has the syntax.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

struct Condition {
  Index column = 0;
  // Whether a cell may be below the value, equal to it, or above it.
  bool takes_lower = false;
  bool takes_equal = false;
  bool takes_higher = false;
  std::string value{};  // Folded.
};

struct Query {
  std::vector<Condition> conditions{};
  // The rest as it was typed, and its words and quoted phrases, folded.
  std::string text{};
  std::vector<std::string> terms{};
};

inline bool holds_numbers(const Column& column) {
  return column.kind == ColumnKind::number || column.kind == ColumnKind::duration;
}

// Throws if a comparison names no column, or does not suit it.
Query parse_query(std::string_view typed, const std::vector<Column>& columns);

// The words of a text, folded, with one space before each.
std::string searchable(std::string_view text);

// Whether a word of the searchable() text starts with the term.
bool has_term(std::string_view text, std::string_view term);

}  // namespace ulmus
