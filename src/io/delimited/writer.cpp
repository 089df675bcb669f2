#include "io/delimited/writer.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/output_columns.hpp"
#include "io/recoding.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

std::string output_encoding(const Table& table, const fs::path& path) {
  return is_terminal(path) ? "UTF-8" : table.dialect.encoding;
}

// Delimited text in the input's dialect, with the input's columns or else row numbers.
class TableWriter {
 public:
  TableWriter(const Table& table, const fs::path& path, std::vector<Index> fields, char quote)
      : table_(table),
        on_terminal_(is_terminal(path)),
        dialect_(table.dialect),
        kept_(std::move(fields)) {
    dialect_.quote = quote;
    if ((is_array() || !dialect_.has_separator) && extension_of(path) == ".tsv")
      dialect_.separator = '\t';
    if (dialect_.byte_order_mark && table.first_row == 0) text_ = "\xEF\xBB\xBF";
  }

  bool is_array() const { return table_.origin == Origin::array; }

  void add(std::string_view text) {
    std::string cell = on_terminal_ ? printable(text) : std::string(text);
    if (!dialect_.verbatim && is_formula(cell)) cell.insert(0, "'");
    if (row_is_open_) text_ += dialect_.separator;
    row_is_open_ = true;
    const char special[] = {dialect_.separator, '\n', '\r', dialect_.separator == ' ' ? '\t' : '\n',
                            dialect_.quote,     0};
    const bool loses_blanks = cell.empty() ? dialect_.separator == ' ' : trimmed(cell) != cell;
    if (!loses_blanks && cell.find_first_of(special) == std::string::npos) {
      text_ += cell;
      return;
    }
    // Text without quotes has no other way to hold a separator in a cell that Ulmus adds.
    const char quote = dialect_.quote == '\0' ? '"' : dialect_.quote;
    text_ += quote;
    for (const char c : cell) text_.append(c == quote ? 2 : 1, c);
    text_ += quote;
  }

  void add_number(std::string text) { add(with_decimal(std::move(text), dialect_.decimal)); }

  void add_class(const std::string& name) {
    add(dialect_.classes_keep_points ? name : with_decimal(name, dialect_.decimal));
  }

  void add_cells(std::span<const OutputColumn> columns, Index row) {
    for (const OutputColumn& column : columns) {
      if (!column.numbers.empty()) {
        add_number(number_cell_text(column.numbers[row]));
      } else if (column.holds_classes) {
        add_class(column.texts[row]);
      } else {
        add(column.texts[row]);
      }
    }
  }

  void add_title() {
    for (const std::vector<std::string>& line : table_.title) {
      for (const std::string& cell : line) add(cell);
      end_row();
    }
  }

  void add_input_names() {
    const std::vector<std::string> header = input_header(table_);
    for (const Index j : kept_) add(header[j]);
  }

  void add_subheaders(Index n_added_columns) {
    for (const std::vector<std::string>& line : table_.subheaders) {
      for (const Index j : kept_) add(line[j]);
      for (Index k = 0; k < n_added_columns; ++k) add("");
      end_row();
    }
  }

  // An `answer` takes the place of the target's cell.
  void add_input(Index row, const std::string& answer = {}) {
    for (const Index j : kept_)
      j == table_.target_column && !answer.empty() ? add_class(answer)
                                                   : add(table_.text->padded_cell(row, j));
  }

  void end_row() {
    text_ += dialect_.crlf ? "\r\n" : "\n";
    row_is_open_ = false;
  }

  std::string take_text() { return std::move(text_); }

 private:
  const Table& table_;
  bool on_terminal_;
  Dialect dialect_;
  std::vector<Index> kept_;
  std::string text_;
  bool row_is_open_ = false;
};

void add_result(const Results& results, Index row, TableWriter& writer) {
  const std::span<const double> values = results.values.row(row);
  if (results.classes.empty()) {
    for (const double value : values) writer.add_number(number_text(value));
    return;
  }
  const auto add_share = [&](double share) { writer.add_number(fmt::format("{:.6f}", share)); };
  writer.add_class(results.text(values));
  if (results.are_clusters) return;
  add_share(results.confidence(values));
  if (results.probabilities) std::ranges::for_each(values, add_share);
}

class DelimitedWriter final : public ResultWriter {
 public:
  explicit DelimitedWriter(fs::path path) : path_(std::move(path)) {}

  void add(const Table& table, const Results& results,
           std::span<const OutputColumn> more) override {
    if (!recoder_) recoder_.emplace("UTF-8", output_encoding(table, path_));
    const std::string bytes = recoder_->convert(results_text(table, results, path_, more), true);
    if (!file_) file_.emplace(path_);
    file_->write(bytes);
  }
  void commit() override { file_.value().commit(); }

 private:
  fs::path path_;
  std::optional<Recoder> recoder_;
  std::optional<OutputFile> file_;
};

}  // namespace

std::string results_text(const Table& table, const Results& results, const fs::path& path,
                         std::span<const OutputColumn> more) {
  TableWriter writer(table, path, kept_fields(table, results, more), table.dialect.quote);
  std::vector<std::string> names = result_names(results);
  for (const OutputColumn& column : more) names.push_back(column.name);
  if (table.first_row == 0) {
    writer.add_title();
    if (writer.is_array()) writer.add("ulmus_row");
    writer.add_input_names();
    for (const std::string& name : names) writer.add(name);
    writer.end_row();
    writer.add_subheaders(std::ssize(names));
  }
  for (Index row = 0; row < results.values.rows() + table.n_total_rows; ++row) {
    if (writer.is_array()) writer.add(std::to_string(table.position(row) + 1));
    writer.add_input(row, row < std::ssize(results.answers) ? results.answers[row] : "");
    if (is_blank(results, row)) {
      for (std::size_t k = 0; k < names.size(); ++k) writer.add("");
    } else {
      add_result(results, row, writer);
      writer.add_cells(more, row);
    }
    writer.end_row();
  }
  return writer.take_text();
}

std::unique_ptr<ResultWriter> open_delimited_writer(const fs::path& path) {
  return std::make_unique<DelimitedWriter>(path);
}

std::string delimited_sheet(const Sheet& sheet, const fs::path& path) {
  // A sheet is for a spreadsheet, which knows only the usual quotes.
  TableWriter writer(sheet.table, path, sheet_fields(sheet.table), '"');
  writer.add("ulmus_row");
  writer.add_input_names();
  for (const OutputColumn& column : sheet.added) writer.add(column.name);
  writer.end_row();
  for (Index i = 0; i < std::ssize(sheet.rows); ++i) {
    writer.add(std::to_string(sheet.table.position(sheet.rows[i]) + 1));
    writer.add_input(sheet.rows[i]);
    writer.add_cells(sheet.added, i);
    writer.end_row();
  }
  for (const std::vector<std::string>& cells : kept_cells(sheet)) {
    for (const std::string& cell : cells) writer.add(cell);
    writer.end_row();
  }
  return recode(writer.take_text(), "UTF-8", output_encoding(sheet.table, path));
}

}  // namespace ulmus
