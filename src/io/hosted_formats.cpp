// Workbooks, Parquet and JSON Lines. The host turns them into records, and the rules for delimited
// text find the title, the header and the rows in those.
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/delimited/reader.hpp"
#include "io/format.hpp"
#include "io/host.hpp"

namespace ulmus {
namespace {

const Host& host_for(std::string_view description) {
  if (host() != nullptr) return *host();
  fail({.cause = phrase("{} needs the command that pip installs", description),
        .advice = {phrase("run pip install 'ulmus[files]'"), phrase("use CSV")}});
}

struct WorkbookKind {
  static constexpr std::string_view description = "a workbook";
  static constexpr const char* name = "workbook";

  // Other zip archives are refused before this is asked. Old workbooks are compound files.
  static bool recognizes(Source& source) {
    return source.head().starts_with("PK\x03\x04") || source.head().starts_with("\xD0\xCF\x11\xE0");
  }
};

struct ParquetKind {
  static constexpr std::string_view description = "a Parquet file";
  static constexpr const char* name = "parquet";

  // A header may start with PAR1 too, but text has no zero byte.
  static bool recognizes(Source& source) {
    const std::string_view head = source.head();
    return head.starts_with("PAR1") &&
           (head.ends_with("PAR1") || head.find('\0') != std::string_view::npos);
  }
};

struct JsonLinesKind {
  static constexpr std::string_view description = "a JSON Lines file";
  static constexpr const char* name = "jsonl";

  static bool recognizes(Source& source) {
    const std::string extension = extension_of(source.path());
    return extension == ".jsonl" || extension == ".ndjson" || extension == ".json" ||
           (source.path() == "-" && source.head().starts_with("{\""));
  }
};

template <class Kind>
Table read_hosted(Source& source, ReadOptions options, const std::optional<Layout>& layout) {
  const Host& reader = host_for(Kind::description);
  const bool is_text = std::is_same_v<Kind, JsonLinesKind>;
  Summary summary;
  const char decimal = options.decimal.value_or('.');
  HostTable read = reader.read_table(Kind::name, is_text ? source.take_text() : source.take_bytes(),
                                     source.part(), decimal, summary);
  options.separator = ',';
  if (read.has_fractions) options.decimal = decimal;
  if (read.has_names) options.header = true;
  Table table = delimited_table(std::move(read.text), {.verbatim = true}, {options, layout},
                                {.lines_before = read.has_names ? -1 : 0, .counts_records = true});
  append(table.summary, summary);
  table.summary = std::move(summary);
  table.dialect.has_separator = false;
  table.original = std::move(read.original);
  for (const Index j : read.categorical) {
    if (j < table.cols()) table.fields[j].type = CellType::category;
  }
  return table;
}

// The file is made at the end, from all batches.
class HostedWriter final : public ResultWriter {
 public:
  HostedWriter(std::filesystem::path path, const Host& writer)
      : path_(std::move(path)), writer_(writer) {}

  void add(const Table& table, const Results& results,
           std::span<const OutputColumn> more) override {
    decimal_ = table.dialect.decimal;
    add_results(table, results, more, output_);
  }
  void commit() override {
    find_numbers(decimal_, output_);
    write_file(path_, writer_.write_table(extension_of(path_), output_));
  }

 private:
  std::filesystem::path path_;
  const Host& writer_;
  OutputTable output_;
  char decimal_ = '.';
};

template <class Kind>
Format hosted(const std::vector<std::string_view>& extensions) {
  return {.description = Kind::description,
          .extensions = extensions,
          .has_parts = std::is_same_v<Kind, WorkbookKind>,
          .recognizes = Kind::recognizes,
          .read =
              [](Source& source, const ReadRequest& request) {
                return read_hosted<Kind>(source, request.options, request.layout);
              },
          .read_labels = [](Source& source) -> LabelFile {
            return read_hosted<Kind>(source, {.decimal = source.options().decimal}, {});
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
  return {hosted<WorkbookKind>({".xlsx", ".xlsm"}), unwritable, hosted<ParquetKind>({".parquet"}),
          hosted<JsonLinesKind>({".jsonl", ".ndjson", ".json"})};
}

}  // namespace ulmus
