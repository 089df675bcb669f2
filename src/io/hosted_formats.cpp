// Workbooks, Parquet and JSON, which the host reads and writes.
#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/delimited/reader.hpp"
#include "io/format.hpp"
#include "io/headers.hpp"
#include "io/host.hpp"
#include "io/registry.hpp"

namespace ulmus {
namespace {

const Host& host_for(std::string_view description) {
  if (host() != nullptr) return *host();
  fail(phrase("{} needs Python's libraries", description),
       {installing("files"), phrase("use CSV")});
}

double budget_of(const ReadRequest& request) {
  return memory_budget({.max_memory = request.max_memory});
}

Table batch_table(TypedBatch batch, std::optional<char> decimal, Index first_row = 0) {
  std::vector<TypedColumn>& columns = batch.columns;
  if (std::ssize(columns) > max_columns) fail("there are more than {} columns", max_columns);
  Index n_rows = columns.empty() ? 0 : columns[0].n_rows;
  const auto ends_empty = [&](const TypedColumn& column) {
    // An empty list leaves a vector's columns blank, but is a cell all the same.
    if (column.field.name.ends_with("[0]")) return false;
    return column.number ? std::isnan(column.number(n_rows - 1))
                         : trimmed(column.texts[n_rows - 1].value_or("")).empty();
  };
  while (!batch.continues && n_rows > 0 && std::ranges::all_of(columns, ends_empty)) --n_rows;
  if (first_row + n_rows == 0) fail("the file is empty");
  Table table{.row_shape = {n_rows}, .first_row = first_row, .continues = batch.continues};
  table.dialect.has_separator = false;
  table.original = std::move(batch.original);
  table.summary = std::move(batch.summary);
  table.has_last_column = batch.has_last_column;
  for (const TypedColumn& column : columns) table.header.push_back(column.field.name);
  const std::vector<std::string> names = distinct_names(table.header);
  for (std::size_t j = 0; j < names.size(); ++j) columns[j].field.name = names[j];
  set_columns(table, std::move(columns), decimal, std::move(batch.lines));
  return table;
}

struct WorkbookKind {
  static constexpr std::string_view description = "a workbook";

  // Other zip archives are refused before this is asked. Old workbooks are compound files.
  static bool recognizes(Source& source) {
    return source.head().starts_with("PK\x03\x04") || source.head().starts_with("\xD0\xCF\x11\xE0");
  }

  // A worksheet declares no header and no types, so the rules for delimited text find them.
  static Table read(Source& source, const ReadRequest& request) {
    ReadOptions options = request.options;
    Worksheet worksheet = host_for(description)
                              .read_worksheet(source.take_bytes(), source.part(),
                                              options.decimal.value_or('.'), budget_of(request));
    if (worksheet.decimal) options.decimal = worksheet.decimal;
    if (worksheet.has_header) options.header = options.header.value_or(true);
    Table table = worksheet_table(worksheet.rows, {options, request.layout});
    append(table.summary, worksheet.summary);
    table.summary = std::move(worksheet.summary);
    table.original = std::move(worksheet.original);
    table.has_notes = worksheet.has_notes;
    table.has_other_parts = worksheet.has_other_parts;
    return table;
  }
};

struct ParquetKind {
  static constexpr std::string_view description = "a Parquet file";

  // A header may start with PAR1 too, but text has no zero byte.
  static bool recognizes(Source& source) {
    const std::string_view head = source.head();
    return source.is_folder() ||
           (head.starts_with("PAR1") &&
            (head.ends_with("PAR1") || head.find('\0') != std::string_view::npos));
  }

  static Table read(Source& source, const ReadRequest& request) {
    const std::optional<char> decimal = request.options.decimal;
    const std::string path = source.is_on_disk() ? source.path() : "";
    return batch_table(host_for(description)
                           .read_parquet(path.empty() ? source.take_bytes() : "", path,
                                         decimal.value_or('.'), budget_of(request)),
                       decimal);
  }

  // The first batch settles the decimal mark.
  static void read_batches(Source& source, const ReadRequest& request, BatchSize size,
                           const VisitBatch& visit) {
    std::optional<char> decimal = request.options.decimal;
    const auto next =
        host_for(description)
            .open_parquet(source.path(), size.bytes, size.rows, decimal.value_or('.'));
    Index n_rows = 0;
    for (bool continues = true; continues;) {
      Table table = batch_table(next(), decimal, n_rows);
      decimal = table.dialect.decimal;
      continues = table.continues;
      n_rows += table.rows();
      if (table.rows() > 0) visit(std::move(table));
    }
  }
};

bool starts_array(std::string_view head) {
  const std::size_t next = head.find_first_not_of(" \t\r\n", 1);
  return head.starts_with('[') && next != std::string_view::npos && head[next] == '{';
}

struct JsonKind {
  static constexpr std::string_view description = "a JSON file";

  static bool recognizes(Source& source) {
    const std::string extension = extension_of(source.path());
    return extension == ".jsonl" || extension == ".ndjson" || extension == ".json" ||
           (source.path() == "-" &&
            (source.head().starts_with("{\"") || starts_array(source.head())));
  }

  static Table read(Source& source, const ReadRequest& request) {
    const std::optional<char> decimal = request.options.decimal;
    return batch_table(host_for(description).read_json(source.take_text(), decimal.value_or('.')),
                       decimal);
  }
};

// The host makes a file from all its rows at once. Only Parquet files can be joined, so that the
// batches need not meet in memory.
class HostedWriter final : public ResultWriter {
 public:
  HostedWriter(std::filesystem::path path, const Host& writer)
      : path_(std::move(path)), writer_(writer) {}

  void add(const Table& table, const Results& results,
           std::span<const OutputColumn> more) override {
    decimal_ = table.dialect.decimal;
    if (!table.continues && table.first_row == 0) return add_results(table, results, more, output_);
    if (writes_at_once(path_)) return hold(table, results, more);
    if (!joiner_)
      joiner_ = writer_.open_parquet_joiner(
          is_stream(path_) ? "" : link_target(path_).parent_path().string());
    add_results(table, results, more, output_);
    joiner_->add(take_file());
  }

  void commit() override {
    if (!joiner_) return write_file(path_, take_file());
    OutputFile file(path_);
    for (std::string piece; !(piece = joiner_->next_piece()).empty();) file.write(piece);
    file.commit();
  }

 private:
  std::string take_file() {
    OutputTable output = std::exchange(output_, {});
    find_numbers(decimal_, output);
    return writer_.write_table(extension_of(path_), output);
  }

  // What the host kept of a batch has only that batch's rows, so the cells go as text.
  void hold(Table batch, const Results& results, std::span<const OutputColumn> more) {
    constexpr double bytes_per_cell = 200;
    constexpr double python_bytes = 100e6;
    batch.original = nullptr;
    add_results(batch, results, more, output_);
    const double bytes = bytes_per_cell * bytes_of<char>(batch.first_row + batch.rows(),
                                                         std::ssize(output_.columns));
    if (bytes > python_bytes) {
      require_memory({.max_memory = batch.max_memory}, bytes, "writing its first rows",
                     {phrase("name a .csv or .parquet file")});
    }
  }

  std::filesystem::path path_;
  const Host& writer_;
  OutputTable output_;
  char decimal_ = '.';
  std::optional<ParquetJoiner> joiner_;
};

template <class Kind>
Format hosted(const std::vector<std::string_view>& extensions) {
  return {.description = Kind::description,
          .extensions = extensions,
          .has_parts = std::is_same_v<Kind, WorkbookKind>,
          .is_hosted = true,
          .recognizes = Kind::recognizes,
          .read = Kind::read,
          .read_labels = [](Source& source) -> LabelFile {
            return Kind::read(source, {{.decimal = source.options().decimal}, {}});
          },
          .open_writer = [](const std::filesystem::path& path) -> std::unique_ptr<ResultWriter> {
            return std::make_unique<HostedWriter>(path, host_for(Kind::description));
          },
          .sheet_bytes =
              [](const Sheet& sheet, const std::filesystem::path& path) {
                OutputTable output = sheet_table(sheet);
                find_numbers(sheet.table.dialect.decimal, output);
                return host_for(Kind::description).write_table(extension_of(path), output);
              }};
}

}  // namespace

std::vector<Format> hosted_formats() {
  Format unwritable = hosted<WorkbookKind>({".xls", ".xlsb", ".ods"});
  unwritable.open_writer = nullptr;
  unwritable.sheet_bytes = nullptr;
  Format parquet = hosted<ParquetKind>({".parquet"});
  parquet.read_batches = ParquetKind::read_batches;
  parquet.batch_obstacle = [](const Source& source) {
    return source.is_on_disk() ? Phrase() : phrase("it is zipped");
  };
  parquet.memory_needed = [](const Source& source) {
    return source.is_on_disk() ? host_for(ParquetKind::description).parquet_bytes(source.path())
                               : 0;
  };
  return {hosted<WorkbookKind>({".xlsx", ".xlsm"}), unwritable, parquet,
          hosted<JsonKind>({".jsonl", ".ndjson", ".json"})};
}

}  // namespace ulmus
