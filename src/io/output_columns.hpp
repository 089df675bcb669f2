// What Ulmus writes beside a table's rows, for formats whose columns have types.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

struct OutputColumn {
  std::string name{};
  // One or the other. An empty text and NaN are empty cells.
  std::vector<std::string> texts{};
  std::vector<double> numbers{};
  // Or neither, for this column of the original file.
  std::optional<Index> field{};
  // Whether `texts` are classes.
  bool holds_classes = false;
};

struct OutputTable {
  std::vector<OutputColumn> columns{};
  Index n_rows = 0;
  // Where the host read the table: what it kept, the lines of the header and of the rows, and the
  // column of labels.
  std::shared_ptr<void> original{};
  Index header_line = 0;
  std::vector<Index> lines{};
  std::optional<Index> target{};
  // Of a sheet to fill in: what its last column may hold.
  std::optional<std::vector<std::string>> choices{};
};

std::vector<std::string> result_names(const Results& results);

// Whether the row was left without a result.
bool is_blank(const Results& results, Index row);

// The table's columns that are written again: not `left_out`, nor those that Ulmus wrote.
std::vector<Index> kept_fields(const Table& table, std::optional<Index> left_out = {});

// Adds the rows of a table, which may be a batch, and their results.
void add_results(const Table& table, const Results& results, OutputTable& output);

OutputTable sheet_table(const Sheet& sheet);

// Makes numbers of each column of texts that all spell one, and would be spelt so again.
void find_numbers(char decimal, OutputTable& output);

}  // namespace ulmus
