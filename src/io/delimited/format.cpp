// CSV, TSV and their like.
#include "io/format.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/limits.hpp"
#include "core/messages.hpp"
#include "io/decimal_mark.hpp"
#include "io/delimited/reader.hpp"
#include "io/delimited/text_table.hpp"
#include "io/delimited/writer.hpp"
#include "io/recoding.hpp"

namespace ulmus {
namespace {

Table table_of(const std::shared_ptr<const TextTable>& text) {
  Table table{.row_shape = {text->rows()},
              .text = text,
              .title = text->title(),
              .header = text->header(),
              .subheaders = text->subheaders(),
              .dialect = text->dialect()};
  for (const std::string& name : text->names()) table.fields.push_back({name, CellType::text});
  return table;
}

// The same for the start of a file, which settles the decimal mark.
Table first_table(const std::shared_ptr<TextTable>& text, const ReadOptions& options) {
  Table table = table_of(text);
  settle_decimal(table, options.decimal, true);
  text->set_decimal(table.dialect.decimal);
  return table;
}

Table later_table(const std::shared_ptr<const TextTable>& text, const ReadOptions& options) {
  Table table = table_of(text);
  const char mark = table.dialect.decimal;
  if (!options.decimal && decimal_evidence(table).mark.value_or(mark) != mark) {
    fail_at(table.place(0),
            phrase("from here the decimal mark differs from the one that the first rows suggest"),
            {phrase("use {}", option("decimal"))});
  }
  return table;
}

// Says what was taken for the title and the header.
Table described(const std::shared_ptr<TextTable>& text, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  Table table = first_table(text, options);
  if (!table.title.empty())
    note(table.summary, "Took {} at the top for a title.",
         counted(std::ssize(table.title), "line"));
  for (Index row = -std::ssize(table.subheaders); row < 0; ++row) {
    warn(table.summary, {.line = text->line(row)},
         phrase("this is taken for a row of units or a second header, and left out"),
         {phrase("if it is data, use {}", option("header", "yes"))});
  }
  if (!table.header.empty()) return table;
  if (text->has_trailing_separators() && !options.target && !request.layout) {
    warn(table.summary, {},
         phrase("each row ends with a separator, and no column is taken to follow it"),
         {phrase("if that is an empty target, use {}",
                 option("target", std::to_string(table.cols() + 1)))});
  }
  if (!options.header && has_stray_words(text->top_rows())) {
    warn(table.summary, table.place(0),
         phrase("this is taken for data, though no other row has its words"),
         {phrase("if it is the header, use {}", option("header", "yes"))});
  } else {
    note(table.summary, "Found no header; {} says that there is one.", option("header", "yes"));
  }
  return table;
}

// Names that a header would hold.
std::vector<std::string> known_names(const ReadRequest& request) {
  const ReadOptions& options = request.options;
  std::vector<std::string> names;
  for (const auto* list : {&options.ignore, &options.categorical, &options.text, &options.image})
    names.insert(names.end(), list->begin(), list->end());
  if (request.options.target != "none") names.push_back(request.options.target.value_or(""));
  if (request.layout) {
    for (const Column& column : request.layout->columns) names.push_back(column.name);
  }
  return names;
}

Table read_delimited(Source& source, const ReadRequest& request) {
  std::string text = source.take_text();
  const Dialect dialect = take_dialect(text, request.options);
  return described(
      std::make_shared<TextTable>(std::move(text), dialect, request.options, known_names(request)),
      request);
}

// A table, or else one label on each line, where a blank line is a row without one.
LabelFile read_delimited_labels(Source& source) {
  const ReadOptions& options = source.options();
  std::string text = source.take_text();
  const Dialect dialect = take_dialect(text, options);
  // Blanks part the words of a label, and not cells, unless it is a sheet.
  const char separator = likeliest_separator(text);
  const bool is_sheet = text.find("ulmus_row") != std::string::npos;
  if (is_sheet || (separator != ' ' &&
                   Records(text, {separator, separator == '\t' ? '\0' : '"'}, {.max_records = 100})
                           .usual_length() > 1)) {
    // Its few rows may not settle the decimal mark, which only a quantity needs.
    const auto cells = std::make_shared<TextTable>(
        std::move(text), dialect,
        ReadOptions{.header = is_sheet ? std::optional(true) : std::nullopt});
    if (options.task == Task::regress) return first_table(cells, options);
    Table table = table_of(cells);
    table.dialect.decimal = options.decimal.value_or(decimal_evidence(table).mark.value_or('.'));
    return table;
  }
  LabelList labels{.decimal = options.decimal.value_or('.')};
  for (std::string_view rest = text; !rest.empty();) {
    const Records record(take_line(rest), {'\x1F'});  // Takes the quotes off.
    const std::string_view cell = record.size() == 0 ? "" : record.cell(0, 0);
    labels.cells.emplace_back(options.verbatim ? cell : unguarded(cell));
    labels.lines.push_back(labels.size());
  }
  return labels;
}

bool has_lines(std::string_view text, Index count) {
  for (; count > 0 && !text.empty(); --count) take_line(text);
  return !text.empty();
}

// The first batch decides how the file is spelt.
void read_delimited_batches(Source& source, const ReadRequest& request, BatchSize size,
                            const VisitBatch& visit) {
  const Index line_bytes =
      std::ssize(source.head()) / (std::ranges::count(source.head(), '\n') + 1);
  const Index batch_bytes = std::min(size.bytes, size.rows * (line_bytes + 1));
  Recoder recoder(request.options.encoding, "UTF-8");
  std::string text;
  std::shared_ptr<TextTable> first;
  Extent extent{.continues = true};
  for (Index n_rows = 0; extent.continues;) {
    std::string bytes;
    extent.continues = source.take(std::max<std::size_t>(batch_bytes, text.size()), bytes);
    text += recoder.convert(std::move(bytes), !extent.continues);
    refuse_long_line(text, extent.lines_before);
    // It takes 100 lines to tell a file's shape.
    if (extent.continues && std::ssize(text) < 2 * max_record_bytes && !has_lines(text, 100))
      continue;

    std::shared_ptr<TextTable> batch;
    if (first) {
      refuse_zero_bytes(text, request.options);
      batch = std::make_shared<TextTable>(text, extent, *first);
    } else {
      const Dialect dialect = take_dialect(text, request.options);
      first = batch =
          std::make_shared<TextTable>(text, dialect, request.options, known_names(request), extent);
    }
    Table table = batch == first ? described(batch, request) : later_table(batch, request.options);
    table.first_row = n_rows;
    table.continues = extent.continues;
    text.erase(0, batch->records().bytes_read());
    extent.lines_before = batch->records().lines_read();
    n_rows += batch->rows();
    if (batch->rows() > 0) visit(std::move(table));
  }
}

}  // namespace

Table worksheet_table(const CellRows& rows, const ReadRequest& request) {
  return described(std::make_shared<TextTable>(rows, request.options, known_names(request)),
                   request);
}

Format delimited_format() {
  return {.description = "delimited text",
          .recognizes = [](Source& /*source*/) { return true; },
          .read = read_delimited,
          .read_labels = read_delimited_labels,
          .read_batches = read_delimited_batches,
          .open_writer = open_delimited_writer,
          .sheet_bytes = delimited_sheet};
}

}  // namespace ulmus
