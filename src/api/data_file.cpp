#include "ulmus/data_file.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/registry.hpp"
#include "schema/dataset.hpp"
#include "schema/embeddings.hpp"
#include "schema/sheet_columns.hpp"

namespace ulmus {

struct DataFileContents {
  Dataset data;
  Labels labels{};
  Summary summary{};
};

namespace {

// Only ReadOptions::classes can give such a class.
void warn_of_unused_classes(const Labels& labels, const std::vector<Column>& columns,
                            Summary& summary) {
  std::set<std::string> unused(labels.classes.begin(), labels.classes.end());
  for (const std::int32_t index : std::set(labels.indices.begin(), labels.indices.end())) {
    if (index != unlabeled) unused.erase(labels.classes[index]);
  }
  for (const Column& column : columns) {
    if (!column.content) continue;
    for (const std::string& name : column.content->named_classes) unused.erase(name);
  }
  if (unused.empty() || unused.size() == labels.classes.size()) return;
  warn(summary, {},
       phrase("no row is labelled {}, so none can be predicted so",
              shown_list(std::vector(unused.begin(), unused.end()))));
}

DataFileContents read_contents(const Context& context, const std::string& source,
                               const ReadRequest& request) {
  DataFileContents contents{
      interpret(read_table(open_file(source, request.options), request), request)};
  Dataset& data = contents.data;
  describe_reading(data, data.table.rows(), data.features.columns, contents.summary);
  const auto read_labels = [&](Summary& summary) {
    return make_labels(data.target, request, summary);
  };
  if (std::ranges::any_of(data.features.columns, has_content)) {
    Summary unreported;
    read_labels(unreported);  // Refuses bad labels before the long work.
  }
  embed_contents(context, request, data);
  append(data.summary, contents.summary);
  if (data.target.name.empty() && request.layout) data.target.name = request.layout->target;
  contents.labels = read_labels(contents.summary);
  data.target = {};
  if (!request.layout)
    warn_of_unused_classes(contents.labels, data.features.columns, contents.summary);
  data.features.samples();  // Checks the limits.
  return contents;
}

}  // namespace

DataFile::DataFile(const std::string& source, const ReadOptions& options,
                   const std::optional<Layout>& layout, const Context& context)
    : data_(std::make_shared<const DataFileContents>(in_file(source, [&] {
        const ThreadScope threads(context);
        return read_contents(context, source, {options, layout});
      }))) {}

Samples DataFile::samples() const { return data_->data.features.samples(); }
const Labels& DataFile::labels() const { return data_->labels; }
std::vector<Index> DataFile::unreadable_rows() const {
  const std::set<Index>& rows = data_->data.table.unreadable_rows;
  return {rows.begin(), rows.end()};
}
const Summary& DataFile::summary() const { return data_->summary; }

void DataFile::write(const std::filesystem::path& path, const Results& results) const {
  const auto writer = open_writer(path);
  writer->add(data_->data.table, results);
  writer->commit();
}

void DataFile::write_sheet(const std::filesystem::path& path, std::span<const Index> rows) const {
  const std::string& name = data_->labels.name;
  const Sheet sheet{data_->data.table, rows, name.empty() ? "label" : name, data_->labels.classes};
  refuse_to_erase_answers(path, sheet);
  ulmus::write_sheet(sheet, path);
}

}  // namespace ulmus
