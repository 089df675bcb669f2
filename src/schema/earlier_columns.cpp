#include "schema/earlier_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/cells.hpp"
#include "io/units.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/shared_target.hpp"

namespace ulmus {
namespace {

// Empty if the field has both numbers and words, or too few cells to tell.
std::optional<bool> has_only_numbers(const Table& table, Index field) {
  constexpr Index min_cells = 5;
  const char decimal = table.dialect.decimal;
  Index n_numbers = 0;
  Index n_words = 0;
  for (Index row = 0; row < table.rows() && std::min(n_numbers, n_words) == 0; ++row) {
    const std::string_view cell = table.text->cell(row, field);
    if (is_missing(cell)) continue;
    ++(feature_number(cell, decimal) || cell_quantity(cell, decimal) ? n_numbers : n_words);
  }
  if (std::min(n_numbers, n_words) > 0 || n_numbers + n_words < min_cells) return std::nullopt;
  return n_numbers > 0;
}

}  // namespace

void require_one_form(const Table& earlier, const Table& data) {
  for (const Table* table : {&data, &earlier}) {
    if (!std::holds_alternative<SparseMatrix>(table->numbers)) continue;
    fail_at({.file = table->path}, phrase("{} does not work on sparse data", option("learn_from")),
            {phrase("join the files")});
  }
  if (earlier.origin == data.origin) return;
  if (earlier.origin == Origin::array) {
    fail(phrase("it is an array, and the data a table"),
         {phrase("save it as a table with the data's columns")});
  }
  fail(phrase("it is a table, and the data an array"),
       {phrase("save its rows as an array, whose last column has their labels or NaN")});
}

void restack_like(const Table& earlier, Table& data) {
  if (data.row_shape.size() != 2) return;
  const bool is_stack = earlier.row_shape.size() == 2 && earlier.labels &&
                        earlier.labels->size() == earlier.row_shape[0];
  const Index n_features =
      is_stack ? earlier.row_shape[1] * earlier.cols() : earlier.cols() - (earlier.labels ? 0 : 1);
  if (n_features == data.row_shape[1] * data.cols()) restack(data);
}

void leave_out_extras(const Table& earlier, const Table& data, Summary& summary) {
  std::vector<Index> extras = without(extra_fields(earlier, data), earlier.tag_columns);
  std::erase(extras, earlier.target_column);
  if (extras.empty()) return;
  if (earlier.header.empty() && data.header.empty()) {
    fail(phrase("it has {}, and the data {}; without names, they are matched by position",
                counted(earlier.cols(), "column"), data.cols()),
         {phrase("give both the same columns; the data may only lack a last one of labels")});
  }
  note(summary, "Left out its {}, which the data lacks.",
       shown_list(take(matched_names(earlier), extras)));
}

void refuse_other_kinds(const AlignedTable& file, const Table& data, const ReadOptions& options) {
  if (data.origin == Origin::array) return;
  std::set<Index> settled = bookkeeping_fields(data);
  for (const auto& [flag, names] :
       {std::pair("ignore", &options.ignore), std::pair("categorical", &options.categorical),
        std::pair("date", &options.date), std::pair("text", &options.text)}) {
    for (const std::string& name : *names) settled.insert(find_column(data.names(), name, flag));
  }
  for (const Index j : input_fields(data)) {
    if (!file.fields[j] || settled.contains(j)) continue;
    const std::optional<bool> here = has_only_numbers(file.table, *file.fields[j]);
    if (!here || has_only_numbers(data, j) != !*here) continue;
    fail_at({.file = file.name,
             .column = *file.fields[j] + 1,
             .column_name = file.table.fields[*file.fields[j]].name},
            phrase("it holds {}, and the data has {} there", *here ? "numbers" : "text",
                   *here ? "text" : "numbers"),
            {phrase("write both alike"), phrase("read both as dates with {}", option("date")),
             phrase("leave it out with {}", option("ignore"))});
  }
}

std::vector<Index> needed_fields(const Dataset& data, const ReadOptions& options) {
  const std::vector<Column>& columns = data.features.columns;
  std::vector<Index> fields = input_fields(data.table);
  std::erase(fields, data.table.target_column);
  const auto is_needed = [&](Index j) {
    const auto is_its_element = [&](const Column& column) {
      return is_used(column) && column.name.starts_with(columns[j].name + '[');
    };
    return is_used(columns[j]) || std::ranges::any_of(columns, is_its_element) ||
           (options.group && find_column(data.table.names(), *options.group, "group") == fields[j]);
  };
  return take(fields, indices_where(std::ssize(fields), is_needed));
}

void require_fields(const std::string& name, const std::vector<std::optional<Index>>& fields,
                    std::vector<Index> needed, const Table& data) {
  std::erase_if(needed, [&](Index j) { return fields[j].has_value(); });
  if (needed.empty()) return;
  fail_at({.file = name},
          phrase("it lacks the data's {} {}", needed.size() == 1 ? "feature" : "features",
                 shown_list(take(matched_names(data), needed))),
          {phrase("name the columns alike in both files"),
           phrase("leave out what it lacks with {}", option("ignore"))});
}

void refuse_infinite_values(const Dataset& joined, Index n_own) {
  const auto& values = std::get<Matrix<double>>(joined.features.values);
  const std::vector<Column>& columns = joined.features.columns;
  for (Index row = n_own; row < values.rows(); ++row) {
    for (Index j = 0; j < values.cols(); ++j) {
      if (!std::isinf(values(row, j)) || !is_used(columns[j])) continue;
      Place place = joined.table.place(row);
      place.column = j + 1;
      place.column_name = columns[j].name;
      fail_at(place, "the value is infinity");
    }
  }
}

}  // namespace ulmus
