// Finding columns by name or position.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulmus/message.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

std::vector<std::string> names_of(const std::vector<Column>& columns);

Place column_place(const std::vector<Column>& columns, Index position);

// The column with this name, in any case if none has it exactly.
std::optional<Index> find_named(const std::vector<std::string>& names, const std::string& name);

// The column with this name, or at this position from 1. The error names the option that gave it.
Index find_column(const std::vector<std::string>& names, const std::string& name,
                  const char* option_name);

// Where each of `wanted` is among `names`; -1 for an ignored column. They match by name if both
// sides have names, else by position. Throws if one is missing.
std::vector<Index> match_columns(const std::vector<Column>& wanted,
                                 const std::vector<std::string>& names);

}  // namespace ulmus
