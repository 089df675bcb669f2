#include "api/frames.hpp"

#include <cmath>
#include <set>
#include <string_view>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/headers.hpp"
#include "schema/dataset.hpp"
#include "schema/embeddings.hpp"
#include "schema/labels/misspellings.hpp"

namespace ulmus {
namespace {

Table frame_table(Index n_rows, std::vector<TypedColumn> columns, bool has_header) {
  Table table{.origin = Origin::frame, .row_shape = {n_rows}};
  for (Index j = 0; j < std::ssize(columns); ++j) {
    std::string& name = columns[j].field.name;
    name = !has_header ? "" : name.empty() ? unnamed_column(j) : name;
  }
  set_columns(table, std::move(columns));
  if (has_header) table.header = table.names();
  return table;
}

// A frame cannot lose a row, as its labels and results are beside it.
void blank_subheader(Index n_rows, std::vector<TypedColumn>& columns, Summary& summary) {
  const auto cell = [&](Index row, Index j) -> std::string_view {
    const TypedColumn& column = columns[j];
    if (column.number) return std::isnan(column.number(row)) ? "" : "0";
    return trimmed(column.texts[row].value_or(""));
  };
  if (!describes_columns({n_rows, std::ssize(columns), cell})) return;
  for (TypedColumn& column : columns) {
    if (!column.number) column.texts[0].reset();
  }
  warn(summary, {.row = 1},
       phrase("this is taken for a row of units or a second header, and its cells for missing"),
       {phrase("drop the row, and its label")});
}

void warn_of_misspellings(const std::vector<std::string>& labels, const std::vector<Index>& counts,
                          const std::vector<Index>& classes, Summary& summary) {
  std::vector<Index> sizes(labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) {
    if (classes[k] >= 0) sizes[classes[k]] += counts[k];
  }
  warn_of_misspelt_classes(labels, sizes, summary);
}

}  // namespace

Features read_frame(const Context& context, Index n_rows, std::vector<TypedColumn> columns,
                    bool has_header, bool continues, const ReadOptions& options,
                    const std::optional<std::vector<Column>>& fitted, Summary& summary) {
  const ThreadScope threads(context);
  std::optional<Layout> layout;
  if (fitted) layout = Layout{*fitted};
  if (has_header) blank_subheader(n_rows, columns, summary);
  Table table = frame_table(n_rows, std::move(columns), has_header);
  table.continues = continues;
  table.max_memory = context.max_memory;
  Dataset data = interpret(std::move(table), {options, layout});
  embed_contents(context, {options, layout}, data);
  append(data.summary, summary);
  return std::move(data.features);
}

std::vector<Index> label_classes(const std::vector<std::string>& labels,
                                 const std::vector<Index>& counts, CellType type,
                                 bool may_be_absent, Summary& summary) {
  std::vector<Index> classes = all_indices(std::ssize(labels));
  if (type != CellType::text) {
    // What NumPy makes of -1, NaN and nothing among texts.
    const std::set<std::string_view> markers{"-1", "-1.0", "nan", ""};
    for (Index& k : classes) k = may_be_absent && markers.contains(labels[k]) ? -1 : k;
    warn_of_misspellings(labels, counts, classes, summary);
    return classes;
  }
  ReadOptions options;
  if (!may_be_absent) options.unlabeled.clear();
  TargetCells target = list_targets({.cells = labels}, {options, {}});
  if (may_be_absent && std::ranges::count(target.cells, "-1") > 0) {
    std::ranges::replace(target.cells, "-1", "");
    target.markers.emplace("-1");
  }
  Summary doubts;
  warn_of_doubts(target, options, doubts);
  const std::vector<Index> usual = usual_spellings(target.cells, counts, doubts);
  for (Index& k : classes) k = may_be_absent || usual[k] >= 0 ? usual[k] : k;
  for (Message& message : doubts.messages) {
    message.advice.push_back(
        phrase("to take labels as they stand, give them {}", option("categorical")));
    add(std::move(message), summary);
  }
  warn_of_misspellings(labels, counts, classes, summary);
  return classes;
}

Matrix<double> label_values(std::vector<std::optional<std::string_view>> texts, Summary& summary) {
  const Index n_rows = std::ssize(texts);
  const Table table = frame_table(n_rows, {{.n_rows = n_rows, .texts = std::move(texts)}}, false);
  append(table.summary, summary);
  const ReadOptions options{.task = Task::regress};
  const TargetCells target = column_targets(table, 0, {options, {}});
  warn_of_doubts(target, options, summary);
  return labels_like({}, target, Task::regress).values;
}

}  // namespace ulmus
