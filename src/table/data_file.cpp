#include "ulmus/data_file.hpp"

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/labels.hpp"
#include "core/text.hpp"
#include "table/encoding.hpp"
#include "table/formats.hpp"
#include "table/writer.hpp"

namespace ulmus {
namespace {

Targets read_rows(Content content, const ReadRequest& request, Dataset& data) {
  if (content.arrays) return read_array(*std::move(content.arrays), request, data);
  if (!request.options.separator && is_libsvm(content.text)) {
    return read_libsvm(content.text, request, data);
  }
  return read_table(content.text, content.dialect, request, data);
}

std::string description(const Dataset& data) {
  Index n_numbers = 0;
  std::vector<std::string> categories;
  for (Index j = 0; j < std::ssize(data.columns); ++j) {
    const Column& column = data.columns[j];
    n_numbers += column.kind == ColumnKind::number ? 1 : 0;
    if (column.kind != ColumnKind::category) continue;
    categories.push_back(column.name.empty() ? std::to_string(j + 1) : column.name);
  }
  std::string text = fmt::format("Read {} with {}", counted(element_count(data.row_shape), "row"),
                                 counted(n_numbers, "numeric column"));
  if (!categories.empty()) {
    text += fmt::format(" and {} ({})", counted(std::ssize(categories), "categorical column"),
                        shown_list(categories));
  }
  if (data.table && data.table->dialect().decimal == ',') text += ", with decimal commas";
  if (data.target_column) {
    text += "; the target is " +
            column_title(data.table->names()[*data.target_column], *data.target_column);
  }
  return text + ".";
}

Dataset read_dataset(const std::string& source, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    fail<OptionError>("--decimal must be a point or a comma");
  }
  Dataset data{.source = source, .verbatim = options.verbatim};
  Targets targets = read_rows(read_content(source, options, Wanted::features), request, data);
  if (targets.name.empty() && request.layout) targets.name = request.layout->target;
  data.labels = make_labels(targets, options.task, data.summary);
  data.summary.notes.insert(data.summary.notes.begin(), description(data));
  data.samples();  // Checks the limits.
  return data;
}

}  // namespace

DataFile::DataFile(const std::string& source, const ReadOptions& options,
                   const std::optional<Layout>& layout)
    : data_(std::make_shared<const Dataset>(in_file(source, [&] {
        return read_dataset(source, {options, layout});
      }))) {}

Samples DataFile::samples() const { return data_->samples(); }
const Labels& DataFile::labels() const { return data_->labels; }
const Summary& DataFile::summary() const { return data_->summary; }

void DataFile::write(const std::filesystem::path& path, const Results& results) const {
  in_file(path.string(), [&] { write_file(path, results_bytes(*data_, results, path)); });
}

void DataFile::write_sheet(const std::filesystem::path& path, std::span<const Index> rows) const {
  in_file(path.string(), [&] { write_file(path, sheet_bytes(*data_, rows, path)); });
}

}  // namespace ulmus
