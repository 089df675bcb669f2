// One table of the data's rows, and below them those of earlier files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// The names by which two files' columns are matched. Without a header, they are numbered.
std::vector<std::string> matched_names(const Table& table);

// An earlier file's table, in the data's columns.
struct AlignedTable {
  std::string name{};
  Table table{};
  // For each of the data's fields, this table's. The labels are in none.
  std::vector<std::optional<Index>> fields{};
  // For some of the data's fields, the cells as the data would spell them.
  std::map<Index, std::vector<std::string>> respelt{};

  std::string_view cell(Index row, Index field) const;
};

// Gives numbers the data's decimal mark, and paths their start. That is the first of the `folders`
// that has the file.
AlignedTable aligned_with(const Table& data, std::string name, Table table,
                          const std::vector<std::filesystem::path>& folders);

struct EarlierRow {
  Index file;
  Index row;
};

// Its places name the earlier files.
Table joined_table(const Table& data, std::vector<AlignedTable> files,
                   std::vector<EarlierRow> rows);

}  // namespace ulmus
