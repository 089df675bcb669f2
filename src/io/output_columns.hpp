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
  // The original's columns that are not written again, and see Results::answers.
  std::vector<std::string> replaced{};
  std::vector<std::string> answers{};
  // Of a sheet: what the host kept of the one that it replaces, and rows of that one to go last.
  std::shared_ptr<void> earlier{};
  std::vector<std::vector<std::string>> kept_rows{};
};

// The table's header as it is written again, which numbers the columns if the source had none.
std::vector<std::string> input_header(const Table& table);

// The same without an empty or repeated name, as a reader gives them and typed formats need them.
std::vector<std::string> input_names(const Table& table);

// Whether `label` or `predict` writes a column of this name.
bool is_result_column(std::string_view name);

// Whether `cluster` does.
bool is_cluster_column(std::string_view name);

// The name for a regression's first output, and then with _2, _3 and so on.
std::string output_name(const std::string& name, Index output);

std::vector<std::string> result_names(const Results& results);

// Whether the row was left without a result.
bool is_blank(const Results& results, Index row);

// The table's columns that are written again beside new results: all but earlier results of their
// kind, and those of Ulmus's that are among the `more` columns.
std::vector<Index> kept_fields(const Table& table, const Results& results,
                               std::span<const OutputColumn> more);

// The table's columns that a sheet repeats.
std::vector<Index> sheet_fields(const Table& table);

// The cells of the sheet's kept rows, under each of its columns.
std::vector<std::vector<std::string>> kept_cells(const Sheet& sheet);

// Adds the rows of a table, which may be a batch, and their results.
void add_results(const Table& table, const Results& results, std::span<const OutputColumn> more,
                 OutputTable& output);

OutputTable sheet_table(const Sheet& sheet);

// Makes numbers of each column of texts that all spell one, and would be spelt so again.
void find_numbers(char decimal, OutputTable& output);

}  // namespace ulmus
