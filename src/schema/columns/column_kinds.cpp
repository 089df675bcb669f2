#include "schema/columns/column_kinds.hpp"

#include <atomic>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/categories.hpp"
#include "schema/columns/contents.hpp"
#include "schema/columns/time_columns.hpp"
#include "schema/columns/unit_columns.hpp"

namespace ulmus {
namespace {

// Kinds, units and marks go by the digits that a file stores, which a double may not keep.
bool needs_spelling(const ColumnChoice& choice) {
  const ColumnKind kind = choice.kind.value_or(ColumnKind::number);
  return kind != ColumnKind::ignored &&
         (kind != ColumnKind::number || !choice.unit.empty() || !choice.missing.empty());
}

// The chosen columns of the table's numbers, in place, or else room for them.
Numbers take_numbers(Table& table, std::span<const Index> fields) {
  const auto is_number = [](const Field& field) { return field.type == CellType::number; };
  if (table.origin == Origin::file && std::ranges::none_of(table.fields, is_number))
    return Matrix<double>(table.rows(), std::ssize(fields));
  const auto compact = [&]<class T>(Matrix<T>& values) {
    if (std::ssize(fields) == values.cols()) return;
    T* next = values.data();
    for (Index row = 0; row < values.rows(); ++row) {
      for (const Index field : fields) *next++ = values(row, field);
    }
    values.reshape(values.rows(), std::ssize(fields));
  };
  match(table.numbers, compact, [](const SparseMatrix& /*whole*/) {});
  return std::exchange(table.numbers, {});
}

// Reads the text columns as feature_value() does, and says for each column whether it has words.
std::vector<std::atomic<bool>> parse_numbers(const Table& table, std::span<const Index> fields,
                                             Matrix<double>& values) {
  std::vector<std::atomic<bool>> has_words(fields.size());
  const TextCells& text = *table.text;
  parallel_chunks(values.rows(), 65'536 / (values.cols() + 1) + 1, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      const std::span<double> out = values.row(row);
      const bool took_shortcut = text.read_short_decimals(row, fields, out);
      for (std::size_t j = 0; j < out.size(); ++j) {
        if (took_shortcut && !std::isnan(out[j])) [[likely]]
          continue;
        if (table.fields[fields[j]].type == CellType::number) continue;
        out[j] = feature_value(text.cell(row, fields[j]), table.dialect.decimal);
        if (std::isinf(out[j]) && !has_words[j]) has_words[j] = true;
      }
    }
  });
  return has_words;
}

// Makes NaN of the numbers that the choices name as missing.
void blank_marked_numbers(const std::vector<ColumnChoice>& choices, Numbers& numbers) {
  std::vector<std::vector<double>> marks(choices.size());
  for (std::size_t j = 0; j < choices.size(); ++j) {
    for (const std::string& mark : choices[j].missing)
      marks[j].push_back(parse_double(mark).value_or(not_a_number));
  }
  if (std::ranges::all_of(marks, &std::vector<double>::empty)) return;
  const auto blank = [&]<class T>(Index j, T& value) {
    for (const double mark : marks[j])
      value = value == static_cast<T>(mark) ? static_cast<T>(not_a_number) : value;
  };
  match(
      numbers,
      [&]<class T>(Matrix<T>& values) {
        for (Index row = 0; row < values.rows(); ++row) {
          for (Index j = 0; j < values.cols(); ++j) blank(j, values(row, j));
        }
      },
      [&](SparseMatrix& values) {
        for (std::size_t k = 0; k < values.values.size(); ++k)
          blank(values.columns[k], values.values[k]);
      });
}

// Makes NaN of the cells of text column j that its choice names as missing. Says whether any word
// is left.
bool blank_marked_cells(const Table& table, const ColumnChoice& choice, Matrix<double>& values,
                        Index j) {
  bool has_words = false;
  for (Index row = 0; row < values.rows(); ++row) {
    if (is_marked_missing(table, choice, row)) values(row, j) = not_a_number;
    has_words = has_words || std::isinf(values(row, j));
  }
  return has_words;
}

// Numbers with a few words among them are numbers with a fault. But many different words are codes,
// and a word that recurs beside a few numbers is a level like them, as in 2, 4 and "more".
ColumnKind likeliest_kind(const Table& table, Index field, const Matrix<double>& values, Index j) {
  constexpr Index max_distinct = 10;
  Index n_numbers = 0;
  Index n_words = 0;
  std::set<std::string_view> some_numbers;
  std::set<std::string_view> some_words;
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::isfinite(values(row, j))) {
      ++n_numbers;
      if (std::ssize(some_numbers) < max_distinct)
        some_numbers.insert(table.text->cell(row, field));
    } else if (std::isinf(values(row, j))) {
      ++n_words;
      if (std::ssize(some_words) < max_distinct) some_words.insert(table.text->cell(row, field));
    }
  }
  const bool codes = std::ssize(some_words) == max_distinct && 10 * n_words > n_numbers;
  const bool levels = std::ssize(some_numbers) < max_distinct && n_words > std::ssize(some_words);
  return n_words > n_numbers || codes || levels ? ColumnKind::category : ColumnKind::number;
}

void refuse_words(const Table& table, const ColumnChoice& choice, const Matrix<double>& values,
                  Index j) {
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isinf(values(row, j))) continue;
    const std::string_view cell = table.text->cell(row, choice.field);
    const Place place = table.place(row, choice.field);
    if (cell_number(cell, table.dialect.decimal)) fail_at(place, "{} is infinite", shown(cell));
    Message message{
        .place = place,
        .cause = phrase("{} is not a number, unlike the rest of the column", shown(cell))};
    if (row == 0 && table.header.empty()) {
      message.advice = {phrase("if this line is a header, use {}", option("header", "yes"))};
    } else if (row + 1 == values.rows() && spelling_key(cell).find("total") != std::string::npos) {
      message.advice = {phrase("if this is a row of totals, remove it")};
    } else if (choice.kind) {
      // A model, or the first of several batches, took it for numbers.
      message.advice = {phrase("correct it"),
                        phrase("fit with {} to take such cells for gaps", option("missing")),
                        phrase("fit the column as categories with {}", option("categorical"))};
    } else {
      message.advice = {phrase("correct it"),
                        phrase("take such cells for gaps with {}", option("missing")),
                        phrase("read the column as categories with {}", option("categorical")),
                        phrase("leave it out with {}", option("ignore"))};
    }
    fail(message);
  }
}

// Settles the kind of a text column that nothing else has, and any unit of its numbers.
void choose_kind(const Table& table, const ColumnChoice& choice, const Matrix<double>& values,
                 Index j, bool has_words, Column& column, Summary& summary) {
  if (table.fields[choice.field].type == CellType::category) {
    column.kind = ColumnKind::category;
    return;
  }
  has_words = has_words || !table.fields[choice.field].date_format.empty();
  if (!has_words && !starts_with_signs(table, choice.field)) return;
  const std::optional<ColumnKind> timed =
      has_words ? time_kind(table, choice.field, values.view().col_range(j, 1)) : std::nullopt;
  if (timed != ColumnKind::date)
    column.unit = shared_unit(table, choice, timed.has_value(), summary);
  if (has_words && column.unit.empty())
    column.kind = timed ? *timed : likeliest_kind(table, choice.field, values, j);
}

// Parses the text columns, and gives each that is still open its kind.
void read_text_columns(const Table& table, const std::vector<ColumnChoice>& choices,
                       std::span<const Index> fields, Features& features, Summary& summary) {
  auto& values = std::get<Matrix<double>>(features.values);
  const auto has_words = parse_numbers(table, fields, values);
  for (Index j = 0; j < values.cols(); ++j) {
    if (table.fields[fields[j]].type == CellType::number) continue;
    const bool words = has_words[j] && (choices[j].missing.empty() ||
                                        blank_marked_cells(table, choices[j], values, j));
    const MatrixView<double> column_values = values.view().col_range(j, 1);
    Column& column = features.columns[j];
    if (!choices[j].kind) choose_kind(table, choices[j], values, j, words, column, summary);
    if (column.kind == ColumnKind::number && !column.unit.empty()) {
      check_unit(table, choices[j], summary);
      read_in_unit(table, fields[j], column.unit, column_values, summary);
    } else if (column.kind == ColumnKind::number && words) {
      refuse_words(table, choices[j], values, j);
    } else if (column.kind == ColumnKind::date || column.kind == ColumnKind::duration) {
      read_times(table, choices[j], column, column_values, summary);
    }
  }
}

}  // namespace

Features read_features(Table& table, const std::vector<ColumnChoice>& choices, Summary& summary) {
  Features features;
  std::vector<Index> fields;
  for (const ColumnChoice& choice : choices) {
    fields.push_back(choice.field);
    features.columns.push_back({table.fields[choice.field].feature_name(),
                                choice.kind.value_or(ColumnKind::number),
                                {},
                                choice.missing,
                                false,
                                choice.unit});
  }
  features.values = take_numbers(table, fields);
  for (const ColumnChoice& choice : choices) {
    CellType& type = table.fields[choice.field].type;
    if (type == CellType::number && table.has_text(choice.field) && needs_spelling(choice))
      type = CellType::text;
  }
  if (table.text) read_text_columns(table, choices, fields, features, summary);
  blank_marked_numbers(choices, features.values);
  for (Index j = 0; j < std::ssize(choices); ++j) {
    Column& column = features.columns[j];
    if (has_content(column)) read_content(table, choices[j], features, j);
    if (column.kind != ColumnKind::category) continue;
    match(
        features.values,
        [&]<class T>(Matrix<T>& values) {
          column.categories = read_categories(table, choices[j], values, j);
        },
        [](const SparseMatrix& /*values*/) {
          fail("{} does not work on sparse data", option("categorical"));
        });
  }
  return features;
}

}  // namespace ulmus
