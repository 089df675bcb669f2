#include "ulmus/data_file.hpp"

#include "core/execution.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/labels.hpp"
#include "table/formats.hpp"
#include "table/writer.hpp"

namespace ulmus {
namespace {

Targets read_rows(Content content, const ReadRequest& request, Dataset& data) {
  if (content.arrays) return read_array(*std::move(content.arrays), request, data);
  if (!request.options.separator && is_libsvm(content.text)) {
    return read_libsvm(content.text, request, data);
  }
  return read_table(std::move(content.text), content.dialect, request, data);
}

Dataset read_dataset(const std::string& source, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  check_options(options);
  Dataset data{.source = source, .verbatim = options.verbatim};
  Targets targets = read_rows(read_content(source, options, Wanted::features), request, data);
  if (targets.name.empty() && request.layout) targets.name = request.layout->target;
  data.labels = make_labels(targets, options.task, data.summary);
  data.summary.notes.insert(data.summary.notes.begin(), size_note(data) + spelling_note(data));
  data.samples();  // Checks the limits.
  return data;
}

}  // namespace

DataFile::DataFile(const std::string& source, const ReadOptions& options,
                   const std::optional<Layout>& layout, const Context& context)
    : data_(std::make_shared<const Dataset>(in_file(source, [&] {
        const ThreadScope threads(context);
        return read_dataset(source, {options, layout});
      }))) {}

Samples DataFile::samples() const { return data_->samples(); }
const Labels& DataFile::labels() const { return data_->labels; }
const Summary& DataFile::summary() const { return data_->summary; }

void DataFile::write(const std::filesystem::path& path, const Results& results) const {
  ResultsFile file(path);
  file.add(*data_, results);
  file.commit();
}

void DataFile::write_sheet(const std::filesystem::path& path, std::span<const Index> rows) const {
  in_file(path.string(), [&] { write_file(path, sheet_bytes(*data_, rows, path)); });
}

}  // namespace ulmus
