#include "ulmus/data_file.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/execution.hpp"
#include "core/messages.hpp"
#include "io/registry.hpp"
#include "schema/dataset.hpp"
#include "schema/sheet_columns.hpp"

namespace ulmus {

struct DataFileContents {
  Dataset data;
  Labels labels{};
  Summary summary{};
};

namespace {

DataFileContents read_contents(const std::string& source, const ReadRequest& request) {
  DataFileContents contents{
      interpret(read_table(open_file(source, request.options), request), request)};
  Dataset& data = contents.data;
  describe_reading(data, data.table.rows(), data.features.columns, contents.summary);
  append(data.summary, contents.summary);
  if (data.target.name.empty() && request.layout) data.target.name = request.layout->target;
  contents.labels = make_labels(std::exchange(data.target, {}), request, contents.summary);
  data.features.samples();  // Checks the limits.
  return contents;
}

}  // namespace

DataFile::DataFile(const std::string& source, const ReadOptions& options,
                   const std::optional<Layout>& layout, const Context& context)
    : data_(std::make_shared<const DataFileContents>(in_file(source, [&] {
        const ThreadScope threads(context);
        return read_contents(source, {options, layout});
      }))) {}

Samples DataFile::samples() const { return data_->data.features.samples(); }
const Labels& DataFile::labels() const { return data_->labels; }
const Summary& DataFile::summary() const { return data_->summary; }

void DataFile::write(const std::filesystem::path& path, const Results& results) const {
  const auto writer = open_writer(path);
  writer->add(data_->data.table, results);
  writer->commit();
}

void DataFile::write_sheet(const std::filesystem::path& path, std::span<const Index> rows) const {
  const std::string& name = data_->labels.name;
  const Sheet sheet{data_->data.table, rows, data_->data.target_column,
                    name.empty() ? "label" : name};
  refuse_to_erase_answers(path, sheet);
  ulmus::write_sheet(sheet, path);
}

}  // namespace ulmus
