#include "table/writer.hpp"

#include <unistd.h>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "table/cells.hpp"
#include "table/npy.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

std::string format_of(const fs::path& path) {
  return folded((path.extension() == ".gz" ? path.stem() : path).extension().string());
}

bool is_terminal(const fs::path& path) { return path == "-" && isatty(STDOUT_FILENO) == 1; }

std::string output_encoding(const Dataset& data, const fs::path& path) {
  return data.table && !is_terminal(path) ? data.table->dialect().encoding : "UTF-8";
}

// Delimited text in the input's dialect, with the input's columns or else row numbers.
class TableWriter {
 public:
  TableWriter(const Dataset& data, const fs::path& path, std::optional<Index> left_out = {})
      : table_(data.table), on_terminal_(is_terminal(path)) {
    const std::string format = format_of(path);
    for (const std::string_view binary : {".npy", ".mat", ".xlsx", ".xls", ".ods", ".parquet"}) {
      if (format == binary) fail("cannot write this as {}; name a .csv file", binary);
    }
    dialect_ = table_ ? table_->dialect() : Dialect{format == ".tsv" ? '\t' : ','};
    dialect_.verbatim = data.verbatim;
    if (dialect_.byte_order_mark && data.first_row == 0) text_ = "\xEF\xBB\xBF";
    for (Index j = 0; table_ && j < table_->cols(); ++j) {
      if (j != left_out && !is_own_column(table_->names()[j])) kept_.push_back(j);
    }
  }

  void add(std::string_view text) {
    std::string cell = on_terminal_ ? printable(text) : std::string(text);
    if (!dialect_.verbatim && is_formula(cell)) cell.insert(0, "'");
    if (row_is_open_) text_ += dialect_.separator;
    row_is_open_ = true;
    const char special[] = {dialect_.separator, '"', '\n', dialect_.separator == ' ' ? '\t' : '\r',
                            0};
    const bool vanishes = cell.empty() && dialect_.separator == ' ';
    if (!vanishes && cell.find_first_of(special) == std::string::npos) {
      text_ += cell;
      return;
    }
    text_ += '"';
    for (const char c : cell) text_.append(c == '"' ? 2 : 1, c);
    text_ += '"';
  }

  void add_number(std::string text) { add(with_decimal(std::move(text), dialect_.decimal)); }

  void add_title() {
    for (Index k = 0; table_ && k < std::ssize(table_->title()); ++k) {
      for (const std::string& cell : table_->title()[k]) add(cell);
      end_row();
    }
  }

  void add_input_names() {
    for (const Index j : kept_) {
      add(table_->header().empty() ? fmt::format("column_{}", j + 1) : table_->header()[j]);
    }
  }

  void add_input(Index row) {
    for (const Index j : kept_) add(table_->cell(row, j));
  }

  void end_row() {
    text_ += dialect_.crlf ? "\r\n" : "\n";
    row_is_open_ = false;
  }

  std::string take_text() { return std::move(text_); }

 private:
  const std::optional<TextTable>& table_;
  bool on_terminal_;
  Dialect dialect_;
  std::vector<Index> kept_;
  std::string text_;
  bool row_is_open_ = false;
};

// Whole numbers if all classes are, else text.
std::string classes_array(const std::vector<Index>& shape, const std::vector<std::string>& classes,
                          std::span<const std::int32_t> winners) {
  std::vector<std::int64_t> numbers;
  for (const std::string& name : classes) {
    const Index number = parse_index(name).value_or(0);
    if (std::to_string(number) == name) numbers.push_back(number);
  }
  const std::vector<Index> positions(winners.begin(), winners.end());
  return numbers.size() == classes.size() ? npy_bytes(shape, take(numbers, positions))
                                          : npy_bytes(shape, take(classes, positions));
}

void check_results(const Dataset& data, const Results& results, const fs::path& path) {
  if (results.values.rows() != data.rows() || results.values.cols() == 0 ||
      (!results.classes.empty() && std::ssize(results.classes) != results.values.cols())) {
    fail("the results are {} x {}, which does not fit {} rows and {} classes",
         results.values.rows(), results.values.cols(), data.rows(), results.classes.size());
  }
  std::error_code unknown;
  if (!data.table && fs::equivalent(path, data.source, unknown)) {
    fail("it is the input, whose features the results would replace; name another output");
  }
}

std::vector<std::string> result_names(const Results& results) {
  std::vector<std::string> names{"ulmus_predicted"};
  for (Index j = 1; j < results.values.cols() && results.classes.empty(); ++j) {
    names.push_back(fmt::format("ulmus_predicted_{}", j + 1));
  }
  if (!results.classes.empty()) names.emplace_back("ulmus_confidence");
  for (const std::string& name : results.classes) {
    if (results.probabilities) names.push_back("ulmus_probability_" + name);
  }
  return names;
}

void add_result(const Results& results, Index row, TableWriter& writer) {
  const std::span<const double> values = results.values.row(row);
  if (results.classes.empty()) {
    for (const double value : values) writer.add_number(number_text(value));
    return;
  }
  const auto add_share = [&](double share) { writer.add_number(fmt::format("{:.6f}", share)); };
  writer.add_number(results.classes[argmax(values)]);
  add_share(values[argmax(values)]);
  if (results.probabilities) std::ranges::for_each(values, add_share);
}

}  // namespace

std::string results_text(const Dataset& data, const Results& results, const fs::path& path) {
  TableWriter writer(data, path);
  if (data.first_row == 0) {
    writer.add_title();
    if (!data.table) writer.add("ulmus_row");
    writer.add_input_names();
    for (const std::string& name : result_names(results)) writer.add(name);
    writer.end_row();
  }
  for (Index row = 0; row < results.values.rows(); ++row) {
    if (!data.table) writer.add(std::to_string(data.first_row + row + 1));
    writer.add_input(row);
    add_result(results, row, writer);
    writer.end_row();
  }
  return writer.take_text();
}

void ResultsFile::add(const Dataset& data, const Results& results) {
  in_file(path_.string(), [&] {
    check_results(data, results, path_);
    if (format_of(path_) != ".npy") {
      if (!recoder_) recoder_.emplace("UTF-8", output_encoding(data, path_));
      const std::string bytes = recoder_->convert(results_text(data, results, path_), true);
      if (!file_) file_.emplace(path_);
      file_->write(bytes);
      return;
    }
    shape_ = data.row_shape;
    shape_[0] += data.first_row;
    if (results.classes.empty() || results.probabilities) {
      if (results.values.cols() > 1) shape_.push_back(results.values.cols());
      const Matrix<double> values = converted<double>(results.values);
      values_.insert(values_.end(), values.flat().begin(), values.flat().end());
    } else {
      classes_ = results.classes;
      std::ranges::copy(most_probable(results.values), std::back_inserter(winners_));
    }
  });
}

void ResultsFile::commit() {
  if (file_) {
    file_->commit();
  } else {
    write_file(path_, classes_.empty() ? npy_bytes(shape_, values_)
                                       : classes_array(shape_, classes_, winners_));
  }
}

std::string sheet_bytes(const Dataset& data, std::span<const Index> rows, const fs::path& path) {
  TableWriter writer(data, path, data.target_column);
  writer.add("ulmus_row");
  writer.add_input_names();
  writer.add(data.labels.name.empty() ? "label" : data.labels.name);
  writer.end_row();
  for (const Index row : rows) {
    if (row < 0 || row >= element_count(data.row_shape)) fail("there is no row {}", row + 1);
    writer.add(std::to_string(row + 1));
    writer.add_input(row);
    writer.add("");
    writer.end_row();
  }
  return recode(writer.take_text(), "UTF-8", output_encoding(data, path));
}

}  // namespace ulmus
