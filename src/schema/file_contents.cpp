#include "schema/file_contents.hpp"

#include <algorithm>
#include <set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/targets.hpp"
#include "core/text.hpp"
#include "io/host.hpp"
#include "io/registry.hpp"
#include "schema/earlier_files.hpp"
#include "schema/embeddings.hpp"
#include "schema/labels/tags.hpp"

namespace ulmus {
namespace {

// Only ReadOptions::classes can give such a class.
void warn_of_unused_classes(const Labels& labels, const std::vector<Column>& columns,
                            Summary& summary) {
  std::set<std::string> unused(labels.classes.begin(), labels.classes.end());
  for (const std::int32_t index : std::set(labels.indices.begin(), labels.indices.end())) {
    if (index != unlabeled) unused.erase(labels.classes[index]);
  }
  for (Index k = 0; k < std::ssize(labels.values.flat()) && !unused.empty(); ++k) {
    if (labels.values.flat()[k] == 1) unused.erase(labels.classes[k % labels.values.cols()]);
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

// No fit learns from a file that cannot be read, but its label still says where it belongs.
void set_labels_aside(const std::vector<std::string>& given, Dataset& data) {
  for (const Index row : data.table.unreadable_rows) {
    if (given.empty() || given[row].empty()) continue;
    data.table.unused_labels[row] = given[row];
    data.target.cells[row].clear();
  }
}

// Embeds the contents, and reads the labels.
void complete(const Context& context, const ReadRequest& request, Index n_own_rows,
              DataFileContents& contents) {
  Dataset& data = contents.data;
  describe_reading(data, n_own_rows, data.features.columns, contents.summary);
  const auto read_labels = [&](Summary& summary) {
    return (request.options.task == Task::multilabel ? tag_labels : make_labels)(data.target,
                                                                                 request, summary);
  };
  if (std::ranges::any_of(data.features.columns, has_content)) {
    Summary unreported;
    read_labels(unreported);  // Refuses bad labels before the long work.
    if (request.options.needs_labels && host() != nullptr && request.options.classes.empty() &&
        std::ranges::all_of(data.target.cells, &std::string::empty)) {
      fail_without_labels(data.target.name);
    }
  }
  const std::vector<std::string> given =
      data.table.lists_files() ? data.target.cells : std::vector<std::string>();
  embed_contents(context, request, data);
  set_labels_aside(given, data);
  append(data.summary, contents.summary);
  if (data.target.name.empty() && request.layout) data.target.name = request.layout->target;
  contents.task = request.options.task;
  contents.unit = data.target.unit;
  contents.labels = read_labels(contents.summary);
  contents.labels.provenance = std::move(data.target.provenance);
  contents.polls = std::move(data.target.polls);
  data.target = {};
  if (!request.layout)
    warn_of_unused_classes(contents.labels, data.features.columns, contents.summary);
  data.features.samples();  // Checks the limits.
}

DataFileContents with_earlier_files(const Context& context, const std::string& source, Table table,
                                    const ReadRequest& request) {
  EarlierFiles earlier;
  DataFileContents contents{earlier.interpret_with(source, std::move(table), request)};
  const Index n_own_rows =
      std::ranges::count(contents.data.target.provenance, false, &Provenance::is_earlier);
  const auto locate = [&](Place& place) {
    if (place.row > n_own_rows) place = contents.data.table.place(place.row - 1);
  };
  locating_errors(locate, [&] {
    complete(context, request, n_own_rows, contents);
    // Checks the labels while their places are known.
    targets_of(contents.labels, request.options.task, contents.labels.rows());
  });
  earlier.keep_own_table(contents.data);
  return contents;
}

}  // namespace

DataFileContents contents_of(const Context& context, Table table, const ReadRequest& request) {
  DataFileContents contents{interpret(std::move(table), request)};
  const Table& read = contents.data.table;
  complete(context, request, read.sampling ? read.sampling->n_rows : read.rows(), contents);
  return contents;
}

DataFileContents read_contents(const Context& context, const std::string& source,
                               const ReadRequest& request) {
  Table table = read_table(open_file(source, request.options),
                           {request.options, request.layout, context.max_memory});
  return request.options.learn_from.empty()
             ? contents_of(context, std::move(table), request)
             : with_earlier_files(context, source, std::move(table), request);
}

OutputColumn labels_column(std::string name, std::vector<std::string> cells, Task task) {
  if (task != Task::regress)
    return {.name = std::move(name), .texts = std::move(cells), .holds_classes = true};
  return {.name = std::move(name), .numbers = transformed(cells, [](const std::string& cell) {
                                     return parse_double(cell).value_or(not_a_number);
                                   })};
}

}  // namespace ulmus
