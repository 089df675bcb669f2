#include "io/output_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"

namespace ulmus {
namespace {

// Adds to the columns in turn, which the first batch makes.
class ColumnCursor {
 public:
  explicit ColumnCursor(OutputTable& output) : columns_(output.columns) {}

  OutputColumn& next(const std::string& name) {
    if (position_ == columns_.size()) columns_.push_back({name});
    return columns_[position_++];
  }

 private:
  std::vector<OutputColumn>& columns_;
  std::size_t position_ = 0;
};

void add_row_numbers(const Table& table, std::span<const Index> rows, ColumnCursor& cursor) {
  OutputColumn& column = cursor.next("ulmus_row");
  for (const Index row : rows)
    column.numbers.push_back(static_cast<double>(table.first_row + row + 1));
}

void add_inputs(const Table& table, std::span<const Index> rows, std::optional<Index> left_out,
                ColumnCursor& cursor, OutputTable& output) {
  output.original = table.original;
  output.target = table.target_column;
  if (table.original) {
    if (!table.header.empty())
      output.header_line = table.text->line(-1 - std::ssize(table.subheaders));
    for (const Index row : rows) {
      const Place place = table.place(row);
      output.lines.push_back(place.line > 0 ? place.line : place.row);
    }
  }
  for (const Index j : kept_fields(table, left_out)) {
    OutputColumn& column =
        cursor.next(table.header.empty() ? numbered_column(j) : table.fields[j].name);
    if (table.original) {
      column.field = j;
      continue;
    }
    for (const Index row : rows) column.texts.emplace_back(table.text->padded_cell(row, j));
  }
}

void add_beside(const OutputColumn& batch, const Results& results, OutputColumn& column) {
  for (Index row = 0; row < std::ssize(batch.texts); ++row)
    column.texts.push_back(is_blank(results, row) ? "" : batch.texts[row]);
  for (Index row = 0; row < std::ssize(batch.numbers); ++row)
    column.numbers.push_back(is_blank(results, row) ? not_a_number : batch.numbers[row]);
}

}  // namespace

std::string output_name(const std::string& name, Index output) {
  return output == 0 ? name : fmt::format("{}_{}", name, output + 1);
}

std::vector<std::string> result_names(const Results& results) {
  std::vector<std::string> names{"ulmus_predicted"};
  for (Index j = 1; j < results.values.cols() && results.classes.empty(); ++j) {
    names.push_back(output_name(names[0], j));
  }
  if (!results.classes.empty()) names.emplace_back("ulmus_confidence");
  for (const std::string& name : results.classes) {
    if (results.probabilities) names.push_back("ulmus_probability_" + name);
  }
  return names;
}

bool is_blank(const Results& results, Index row) { return std::isnan(results.values(row, 0)); }

std::vector<Index> kept_fields(const Table& table, std::optional<Index> left_out) {
  return indices_where(table.origin == Origin::array ? 0 : table.cols(), [&](Index j) {
    return j != left_out && !is_ulmus_column(table.fields[j].name);
  });
}

void add_results(const Table& table, const Results& results, std::span<const OutputColumn> more,
                 OutputTable& output) {
  const std::vector<Index> rows = all_indices(table.rows());
  ColumnCursor cursor(output);
  if (table.origin == Origin::array) add_row_numbers(table, rows, cursor);
  add_inputs(table, rows, {}, cursor, output);
  const std::vector<std::string> names = result_names(results);
  const bool classifies = !results.classes.empty();
  for (Index k = 0; k < std::ssize(names); ++k) {
    OutputColumn& column = cursor.next(names[k]);
    column.holds_classes = classifies && k == 0;
    for (const Index row : rows) {
      const std::span<const double> values = results.values.row(row);
      if (column.holds_classes) {
        column.texts.push_back(is_blank(results, row) ? "" : results.text(values));
      } else if (classifies) {
        const double share = k == 1 ? results.confidence(values) : values[k - 2];
        column.numbers.push_back(std::round(1e6 * share) / 1e6);
      } else {
        column.numbers.push_back(values[k]);
      }
    }
  }
  for (const OutputColumn& extra : more) add_beside(extra, results, cursor.next(extra.name));
}

OutputTable sheet_table(const Sheet& sheet) {
  OutputTable output;
  ColumnCursor cursor(output);
  add_row_numbers(sheet.table, sheet.rows, cursor);
  add_inputs(sheet.table, sheet.rows, sheet.table.target_column, cursor, output);
  output.columns.insert(output.columns.end(), sheet.added.begin(), sheet.added.end());
  output.choices.emplace(sheet.classes.begin(), sheet.classes.end());
  return output;
}

void find_numbers(char decimal, OutputTable& output) {
  for (OutputColumn& column : output.columns) {
    if (column.holds_classes || is_ulmus_column(column.name) ||
        std::ranges::all_of(column.texts, &std::string::empty)) {
      continue;
    }
    std::vector<double> numbers;
    for (const std::string& cell : column.texts) {
      const std::string plain = canonical(cell, decimal);
      const double value = parse_double(plain).value_or(not_a_number);
      if (!cell.empty() && (!std::isfinite(value) || number_text(value) != plain)) break;
      numbers.push_back(value);
    }
    if (numbers.size() < column.texts.size()) continue;
    column.numbers = std::move(numbers);
    column.texts.clear();
  }
}

}  // namespace ulmus
