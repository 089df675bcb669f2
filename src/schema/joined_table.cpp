#include "schema/joined_table.hpp"

#include <algorithm>
#include <memory>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "io/output_columns.hpp"
#include "io/units.hpp"
#include "schema/columns/columns.hpp"
#include "schema/earlier_paths.hpp"

namespace ulmus {
namespace {

class JoinedCells final : public TextCells {
 public:
  JoinedCells(const Table& data, std::vector<AlignedTable> files, std::vector<EarlierRow> rows)
      : own_(data.text), n_own_(data.rows()), files_(std::move(files)), rows_(std::move(rows)) {}

  std::string_view cell(Index row, Index column) const override {
    if (row < n_own_) return own_->cell(row, column);
    const auto [file, in_file] = rows_[row - n_own_];
    return files_[file].cell(in_file, column);
  }

  Index line(Index row) const override { return own_ && row < n_own_ ? own_->line(row) : 0; }

  std::optional<Place> place_elsewhere(Index row, std::optional<Index> column) const override {
    if (row < n_own_) return std::nullopt;
    const auto [file, in_file] = rows_[row - n_own_];
    const AlignedTable& source = files_[file];
    const std::optional<Index> field = column ? source.fields[*column] : std::nullopt;
    Place place = field ? source.table.place(in_file, *field) : source.table.place(in_file);
    place.file = source.name;
    return place;
  }

 private:
  std::shared_ptr<const TextCells> own_;  // Null for an array, whose cells nobody asks for.
  Index n_own_;
  std::vector<AlignedTable> files_;
  std::vector<EarlierRow> rows_;
};

// A number's points become commas, and its commas points.
std::string with_other_marks(std::string_view cell, char decimal) {
  std::string text(cell);
  if (!cell_number(cell, decimal) && !cell_quantity(cell, decimal)) return text;
  for (char& c : text) c = c == '.' ? ',' : c == ',' ? '.' : c;
  return text;
}

// A column keeps a type only if all files agree on it. Otherwise the rules for text apply.
Field joined_field(const Table& data, const std::vector<AlignedTable>& files, Index j) {
  Field field = data.fields[j];
  for (const AlignedTable& file : files) {
    if (!file.fields[j] || data.lists_files()) continue;
    const Field& other = file.table.fields[*file.fields[j]];
    if (other.type != field.type) field.type = CellType::text;
    if (other.date_format != field.date_format) field.date_format.clear();
  }
  return field;
}

// Has NaN for the cells that a file lacks. Empty if no field of the `joined` table is of numbers.
Matrix<double> joined_numbers(const Table& joined, const Table& data,
                              const std::vector<AlignedTable>& files,
                              const std::vector<EarlierRow>& rows) {
  const std::vector<Index> numeric = indices_where(
      joined.cols(), [&](Index j) { return joined.fields[j].type == CellType::number; });
  if (numeric.empty()) return {};
  Matrix<double> numbers(joined.rows(), joined.cols(), not_a_number);
  Index next = 0;
  const auto add_row = [&](const Table& source, Index row, const auto& fields) {
    const auto copy = [&]<class T>(const Matrix<T>& values) {
      for (const Index j : numeric) {
        if (const std::optional<Index> field = fields[j]) numbers(next, j) = values(row, *field);
      }
    };
    match(source.numbers, copy, [](const SparseMatrix& /*refused*/) {});
    ++next;
  };
  const std::vector<Index> own_fields = all_indices(data.cols());
  for (Index row = 0; row < data.rows(); ++row) add_row(data, row, own_fields);
  for (const auto& [file, row] : rows) add_row(files[file].table, row, files[file].fields);
  return numbers;
}

}  // namespace

std::vector<std::string> matched_names(const Table& table) {
  return table.header.empty() ? input_names(table) : distinct_names(table.names());
}

std::string_view AlignedTable::cell(Index row, Index field) const {
  if (!fields[field]) return "";
  const auto found = respelt.find(field);
  return found != respelt.end() ? found->second[row] : table.text->cell(row, *fields[field]);
}

AlignedTable aligned_with(const Table& data, std::string name, Table table,
                          const std::vector<std::filesystem::path>& folders) {
  if (data.lists_files() && table.lists_files() && data.fields[0].type != table.fields[0].type)
    fail("one folder has images, and the other documents");
  AlignedTable file{std::move(name), std::move(table)};
  const Table& source = file.table;
  const std::vector<std::string> names = matched_names(source);
  for (const std::string& wanted : matched_names(data)) {
    const Index j = std::ssize(file.fields);
    std::optional<Index>& field = file.fields.emplace_back(find_named(names, wanted));
    if (field == source.target_column || j == data.target_column || is_ulmus_column(wanted) ||
        std::ranges::count(source.tag_columns, field) > 0)
      field.reset();
    if (!field || source.origin == Origin::array) continue;
    std::vector<std::string> cells = transformed(
        all_indices(source.rows()), [&](Index row) { return std::string(file.cell(row, j)); });
    const bool has_other_mark = source.dialect.decimal != data.dialect.decimal;
    for (std::string& cell : cells) {
      if (has_other_mark) cell = with_other_marks(cell, source.dialect.decimal);
    }
    if (make_paths_absolute(data, folders, cells) || has_other_mark)
      file.respelt[j] = std::move(cells);
  }
  return file;
}

Table joined_table(const Table& data, std::vector<AlignedTable> files,
                   std::vector<EarlierRow> rows) {
  Table joined = data;
  joined.row_shape = {data.rows() + std::ssize(rows)};
  joined.n_total_rows = 0;
  joined.exact = {};
  for (Index j = 0; j < data.cols(); ++j) joined.fields[j] = joined_field(data, files, j);
  joined.numbers = joined_numbers(joined, data, files, rows);
  for (AlignedTable& file : files) file.table.numbers = {};
  joined.text = std::make_shared<const JoinedCells>(data, std::move(files), std::move(rows));
  return joined;
}

}  // namespace ulmus
