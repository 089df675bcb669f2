#include "io/output_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "io/short_decimal.hpp"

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
    column.numbers.push_back(static_cast<double>(table.position(row) + 1));
}

void add_inputs(const Table& table, std::span<const Index> rows, std::span<const Index> fields,
                std::span<const std::string> answers, ColumnCursor& cursor, OutputTable& output) {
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
  const std::vector<std::string> names = input_names(table);
  for (const Index j : fields) {
    OutputColumn& column = cursor.next(names[j]);
    if (table.original) {
      column.field = j;
      continue;
    }
    for (const Index row : rows) {
      column.texts.emplace_back(table.text->padded_cell(row, j));
      if (j == table.target_column && row < std::ssize(answers) && !answers[row].empty())
        column.texts.back() = answers[row];
    }
  }
}

void add_beside(const OutputColumn& batch, const Results& results, Index n_rows,
                OutputColumn& column) {
  column.holds_classes = batch.holds_classes;
  for (Index row = 0; row < n_rows; ++row) {
    if (batch.numbers.empty()) {
      column.texts.push_back(is_blank(results, row) ? "" : batch.texts[row]);
    } else {
      column.numbers.push_back(is_blank(results, row) ? not_a_number : batch.numbers[row]);
    }
  }
}

// Whether each cell spells its number as Ulmus would, or else all have as many decimals, as prices
// do. Beside 2.1, 2.10 is a code.
bool are_plainly_spelt(const std::vector<std::string>& cells, char decimal) {
  bool are_shortest = true;
  std::set<std::size_t> n_decimals;
  for (const std::string& cell : cells) {
    if (cell.starts_with('+')) return false;
    if (cell.empty()) continue;
    const std::size_t mark = cell.find(decimal);
    n_decimals.insert(mark == std::string::npos ? 0 : cell.size() - mark);
    are_shortest = are_shortest && code_text(cell, decimal) == canonical(cell, decimal);
    // A code such as 12E3 is no exponent, which has a sign.
    const std::size_t exponent = cell.find_first_of("eE");
    if (exponent != std::string::npos && is_digit(cell[exponent + 1]) && mark == std::string::npos)
      return false;
  }
  return are_shortest || n_decimals.size() == 1;
}

}  // namespace

std::vector<std::string> input_header(const Table& table) {
  return table.header.empty() ? transformed(all_indices(table.cols()), numbered_column)
                              : table.header;
}

std::vector<std::string> input_names(const Table& table) {
  return distinct_names(input_header(table));
}

bool is_result_column(std::string_view name) {
  if (name.starts_with("ulmus_probability_")) return true;
  // A regression's further outputs are numbered.
  if (const std::size_t mark = name.rfind('_'); parse_index(name.substr(mark + 1)))
    name = name.substr(0, mark);
  constexpr std::array names{"ulmus_predicted", "ulmus_confidence", "ulmus_accepted",
                             "ulmus_to_check",  "ulmus_lower",      "ulmus_upper",
                             "ulmus_outlier",   "ulmus_reason",     "ulmus_like"};
  return std::ranges::count(names, name) > 0;
}

bool is_cluster_column(std::string_view name) {
  return name == "ulmus_cluster" || name == "ulmus_keywords";
}

std::string output_name(const std::string& name, Index output) {
  return output == 0 ? name : fmt::format("{}_{}", name, output + 1);
}

std::vector<std::string> result_names(const Results& results) {
  if (results.are_clusters) return {"ulmus_cluster"};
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

bool is_blank(const Results& results, Index row) {
  return row >= results.values.rows() || std::isnan(results.values(row, 0));
}

std::vector<Index> kept_fields(const Table& table, const Results& results,
                               std::span<const OutputColumn> more) {
  const auto is_replaced = results.are_clusters ? is_cluster_column : is_result_column;
  return indices_where(table.origin == Origin::array ? 0 : table.cols(), [&](Index j) {
    const std::string& name = table.fields[j].name;
    return !is_ulmus_column(name) ||
           (!is_replaced(name) && std::ranges::count(more, name, &OutputColumn::name) == 0);
  });
}

std::vector<Index> sheet_fields(const Table& table) {
  return indices_where(table.origin == Origin::array ? 0 : table.cols(), [&](Index j) {
    return j != table.target_column && !is_ulmus_column(table.fields[j].name) &&
           !std::ranges::binary_search(table.tag_columns, j);
  });
}

std::vector<std::vector<std::string>> kept_cells(const Sheet& sheet) {
  if (sheet.kept_rows.empty()) return {};
  std::vector<std::string> names = take(input_names(sheet.table), sheet_fields(sheet.table));
  names.insert(names.begin(), "ulmus_row");
  for (const OutputColumn& column : sheet.added) names.push_back(column.name);
  const Table& earlier = *sheet.earlier;
  return transformed(sheet.kept_rows, [&](Index row) {
    return transformed(names, [&](const std::string& name) {
      const std::optional<Index> j = earlier.field_named(name);
      return std::string(j ? earlier.text->padded_cell(row, *j) : "");
    });
  });
}

void add_results(const Table& table, const Results& results, std::span<const OutputColumn> more,
                 OutputTable& output) {
  const std::vector<Index> rows = all_indices(table.rows() + table.n_total_rows);
  ColumnCursor cursor(output);
  if (table.origin == Origin::array) add_row_numbers(table, rows, cursor);
  const std::vector<Index> kept = kept_fields(table, results, more);
  add_inputs(table, rows, kept, results.answers, cursor, output);
  if (table.original) {
    output.answers.assign(results.answers.begin(), results.answers.end());
    output.replaced = take(table.names(), indices_where(table.cols(), [&](Index j) {
                             return !std::ranges::binary_search(kept, j);
                           }));
  }
  const std::vector<std::string> names = result_names(results);
  const bool classifies = !results.classes.empty();
  const std::vector<double> gaps(results.values.cols(), not_a_number);
  const std::span<const double> blank = gaps;
  for (Index k = 0; k < std::ssize(names); ++k) {
    OutputColumn& column = cursor.next(names[k]);
    column.holds_classes = classifies && k == 0;
    for (const Index row : rows) {
      const std::span<const double> values =
          is_blank(results, row) ? blank : results.values.row(row);
      if (column.holds_classes) {
        column.texts.push_back(is_blank(results, row) ? "" : results.text(values));
      } else if (classifies) {
        const double share = k == 1 ? results.confidence(values) : values[k - 2];
        column.numbers.push_back(is_blank(results, row) ? not_a_number
                                                        : std::round(1e6 * share) / 1e6);
      } else {
        column.numbers.push_back(values[k]);
      }
    }
  }
  for (const OutputColumn& extra : more)
    add_beside(extra, results, std::ssize(rows), cursor.next(extra.name));
}

OutputTable sheet_table(const Sheet& sheet) {
  OutputTable output;
  ColumnCursor cursor(output);
  add_row_numbers(sheet.table, sheet.rows, cursor);
  add_inputs(sheet.table, sheet.rows, sheet_fields(sheet.table), {}, cursor, output);
  if (sheet.earlier != nullptr) output.earlier = sheet.earlier->original;
  output.kept_rows = kept_cells(sheet);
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
    if (numbers.size() < column.texts.size() || !are_plainly_spelt(column.texts, decimal)) continue;
    column.numbers = std::move(numbers);
    column.texts.clear();
  }
}

}  // namespace ulmus
