#include "io/registry.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/written_results.hpp"

namespace ulmus {
namespace {

// The first that recognises a file reads it. Delimited text takes whatever is left, and is also
// written where a name's ending is no format's.
const std::vector<Format>& formats() {
  static const std::vector<Format> all = [] {
    std::vector<Format> list{folder_format(), npy_format(), mat_format()};
    std::ranges::move(unsupported_formats(), std::back_inserter(list));
    std::ranges::move(hosted_formats(), std::back_inserter(list));
    list.insert(list.end(), {arff_format(), libsvm_format(), delimited_format()});
    return list;
  }();
  return all;
}

enum class Purpose { rows, labels };

OpenFile recognized(Source source, Purpose purpose) {
  const auto format = std::ranges::find_if(formats(), [&](const Format& candidate) {
    return (purpose == Purpose::rows || candidate.read_labels != nullptr) &&
           candidate.recognizes(source);
  });
  return {std::move(source), *format};
}

OpenFile open_for(Purpose purpose, const std::string& name, const ReadOptions& options) {
  std::error_code missing;
  const std::string lower = lower_ascii(name);
  for (const Format& format : formats()) {
    if (!format.has_parts || std::filesystem::exists(name, missing)) continue;
    for (const std::string_view extension : format.extensions) {
      const std::size_t found = lower.rfind(std::string(extension) + ':');
      if (found == std::string::npos) continue;
      const std::size_t colon = found + extension.size();
      return {Source(name.substr(0, colon), name.substr(colon + 1), options), format};
    }
  }
  return recognized(Source(name, "", options), purpose);
}

Table with_source(Table table, const Source& source, const ReadRequest& request) {
  table.max_memory = request.max_memory;
  table.path = source.path();
  table.dialect.verbatim = source.options().verbatim;
  return table;
}

// Delimited text, unless the name's ending is another format's.
const Format& output_format(const std::filesystem::path& path) {
  const auto found = std::ranges::find_if(formats(), [&](const Format& format) {
    return std::ranges::count(format.extensions, extension_of(path)) > 0;
  });
  return found == formats().end() ? formats().back() : *found;
}

// The function of that format that writes something.
template <class Function>
Function output_function(const std::filesystem::path& path, Function Format::*member) {
  const Function function = output_format(path).*member;
  if (function == nullptr)
    fail_at({.file = path.string()}, "cannot write this as {}; name a .csv or .xlsx file",
            extension_of(path));
  return function;
}

// Checks what any format's writer is given.
class CheckedWriter final : public ResultWriter {
 public:
  explicit CheckedWriter(std::filesystem::path path)
      : path_(std::move(path)),
        writer_(in_file(path_.string(),
                        [&] { return output_function(path_, &Format::open_writer)(path_); })),
        written_(path_) {}

  void add(const Table& table, const Results& results,
           std::span<const OutputColumn> more) override {
    in_file(path_.string(), [&] {
      check(table, results);
      if (table.unreadable_rows.empty()) return write(table, results, more);
      Matrix<double> values = converted<double>(results.values);
      for (const Index row : table.unreadable_rows)
        std::ranges::fill(values.row(row), not_a_number);
      Results blanked = results;
      blanked.values = values;
      write(table, blanked, more);
    });
  }
  void commit() override {
    in_file(path_.string(), [&] { writer_->commit(); });
    written_.save();
  }

 private:
  void write(const Table& table, const Results& results, std::span<const OutputColumn> more) {
    written_.add(table, results, more);
    writer_->add(table, results, more);
  }

  void check(const Table& table, const Results& results) {
    if (results.values.rows() != table.rows() || results.values.cols() == 0 ||
        (!results.classes.empty() && std::ssize(results.classes) != results.values.cols())) {
      fail("the results are {} x {}, which does not fit {} rows and {} classes",
           results.values.rows(), results.values.cols(), table.rows(), results.classes.size());
    }
    const std::string input = table.path == "-" ? "/dev/stdin" : table.path;
    if (is_stream(path_) || !os::is_same_file(os::status_of(path_), os::status_of(input))) return;
    if (table.origin == Origin::array)
      fail("it is the input, whose features the results would replace; name another output");
    if (!table.dialect.has_separator && &output_format(path_) == &formats().back())
      fail("it is the input, which delimited text would replace; name another output");
    written_.refuse_to_erase_corrections(table, results);
  }

  std::filesystem::path path_;
  std::unique_ptr<ResultWriter> writer_;
  WrittenResults written_;
};

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  return folded((path.extension() == ".gz" ? path.stem() : path).extension().string());
}

OpenFile open_file(const std::string& name, const ReadOptions& options) {
  return open_for(Purpose::rows, name, options);
}

OpenFile open_bytes(std::string bytes, const ReadOptions& options) {
  return recognized(Source::of_bytes(std::move(bytes), options), Purpose::rows);
}

Table read_table(OpenFile file, const ReadRequest& request) {
  return with_source(file.format.read(file.source, request), file.source, request);
}

LabelFile read_label_file(const std::string& name, const ReadOptions& options) {
  OpenFile file = open_for(Purpose::labels, name, options);
  return file.format.read_labels(file.source);
}

Phrase batch_obstacle(const OpenFile& file) {
  if (file.format.read_batches == nullptr) return phrase("it is {}", file.format.description);
  return file.format.batch_obstacle != nullptr ? file.format.batch_obstacle(file.source) : Phrase();
}

void read_batches(OpenFile file, const ReadRequest& request, BatchSize size,
                  const VisitBatch& visit) {
  if (!batch_obstacle(file).empty()) fail("the file changed while it was read");
  file.format.read_batches(file.source, request, size, [&](Table table) {
    visit(with_source(std::move(table), file.source, request));
  });
}

bool can_write(const std::filesystem::path& path) {
  return output_format(path).open_writer != nullptr;
}

bool is_hosted(const std::filesystem::path& path) { return output_format(path).is_hosted; }

bool writes_at_once(const std::filesystem::path& path) {
  return is_hosted(path) && extension_of(path) != ".parquet";
}

std::unique_ptr<ResultWriter> open_writer(const std::filesystem::path& path) {
  return std::make_unique<CheckedWriter>(path);
}

void check_sheet_format(const std::filesystem::path& path) {
  output_function(path, &Format::sheet_bytes);
}

void write_sheet(const Sheet& sheet, const std::filesystem::path& path, IfHeld if_held) {
  in_file(path.string(), [&] {
    for (const Index row : sheet.rows) {
      if (row < 0 || row >= sheet.table.rows()) fail("there is no row {}", row + 1);
    }
    write_file(path, output_function(path, &Format::sheet_bytes)(sheet, path), Readers::usual,
               if_held);
  });
}

}  // namespace ulmus
