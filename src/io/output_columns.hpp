// What Ulmus writes beside a table's rows, for formats whose columns have types.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

struct OutputTable {
  std::vector<OutputColumn> columns{};
  // Where the host read the table: what it kept, the lines of the header and of the rows, and the
  // column of labels. A Parquet file has no lines, and its rows count from 1 in their place.
  std::shared_ptr<void> original{};
  Index header_line = 0;
  std::vector<Index> lines{};
  std::optional<Index> target{};
  // Of a sheet to fill in: what its last column may hold.
  std::optional<std::vector<std::string>> choices{};
};

// The name for a regression's first output, and then with _2, _3 and so on.
std::string output_name(const std::string& name, Index output);

std::vector<std::string> result_names(const Results& results);

// Whether the row was left without a result.
bool is_blank(const Results& results, Index row);

// The table's columns that are written again: not `left_out`, nor those that Ulmus wrote.
std::vector<Index> kept_fields(const Table& table, std::optional<Index> left_out = {});

// Adds the rows of a table, which may be a batch, and their results.
void add_results(const Table& table, const Results& results, std::span<const OutputColumn> more,
                 OutputTable& output);

OutputTable sheet_table(const Sheet& sheet);

// Makes numbers of each column of texts that all spell one, and would be spelt so again.
void find_numbers(char decimal, OutputTable& output);

}  // namespace ulmus
