#include "schema/sheets/label_files.hpp"

#include <set>
#include <string>
#include <vector>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/registry.hpp"
#include "schema/labels/tags.hpp"
#include "schema/sheets/sheet_paths.hpp"
#include "schema/sheets/sheets.hpp"

namespace ulmus {
namespace {

// A line more than there are rows may be a header, and blank lines may follow the last.
TargetCells line_targets(LabelList list, const ReadRequest& request, Index n_rows,
                         Summary& summary) {
  std::vector<std::string>& lines = list.cells;
  const bool has_header = std::ssize(lines) > n_rows && !lines[0].empty() &&
                          (!lines[n_rows].empty() ||
                           (!parse_double(lines[0]) && std::ranges::count(lines, lines[0]) == 1));
  std::string name;
  if (has_header) {
    if (!parse_double(lines[0])) name = lines[0];
    // pandas calls a nameless column 0. Any other number is one label too many.
    if (!name.empty() || lines[0] == "0") {
      lines.erase(lines.begin());
      list.lines.erase(list.lines.begin());
    }
  }
  while (std::ssize(lines) > n_rows && lines.back().empty()) lines.pop_back();
  require_label_count(std::ssize(lines), n_rows);
  TargetCells target = list_targets(list, request);
  warn_of_doubts(target, request.options, summary);
  target.name = name;
  return target;
}

// One option names the encoding of both files, so changing it for this one would garble the data.
LabelFile read_beside_data(const std::string& source, const ReadOptions& options) {
  try {
    return read_label_file(source, options);
  } catch (const Error& error) {
    const auto is_encoding = [](const auto& part) {
      const auto* mention = std::get_if<OptionMention>(&part);
      return mention != nullptr && mention->name == "encoding";
    };
    Message message = error.message();
    if (message.advice.empty() || std::ranges::none_of(message.advice[0], is_encoding)) throw;
    message.advice = {
        phrase("save it as {}", printable(options.encoding)),
        phrase("if the data has the same encoding, name that with {}", option("encoding"))};
    fail(std::move(message));
  }
}

// A label that is corrected keeps the way in which it was first asked for.
void overlay(const TargetCells& upper, TargetCells& lower) {
  lower.cells.resize(upper.cells.size());
  if (!upper.provenance.empty()) lower.provenance.resize(upper.cells.size());
  for (std::size_t row = 0; row < upper.cells.size(); ++row) {
    if (upper.cells[row].empty()) continue;
    if (lower.cells[row].empty() && !lower.provenance.empty())
      lower.provenance[row] = upper.provenance.empty() ? Provenance() : upper.provenance[row];
    lower.cells[row] = upper.cells[row];
  }
  if (lower.name.empty()) lower.name = upper.name;
}

}  // namespace

std::vector<LabelFile> read_label_files(const ReadOptions& options) {
  return transformed(options.label_files, [&](const std::string& source) {
    return in_file(source, [&] { return read_beside_data(source, options); });
  });
}

TargetCells array_targets(const LabelList& list, const std::vector<Index>& row_shape,
                          const ReadRequest& request, Summary& summary) {
  std::vector<Index> shape = list.array_shape;
  if (request.options.task == Task::multilabel && shape.size() == 2 && shape[1] > 1 &&
      !list.numbers.empty()) {
    require_label_count(shape[0], element_count(row_shape));
    return indicator_targets(list);
  }
  std::vector<Index> rows = row_shape;
  std::erase(shape, 1);
  std::erase(rows, 1);
  const auto text = [](const std::vector<Index>& sides) {
    return fmt::format("{}", fmt::join(sides, " x "));
  };
  if (rows.size() == 2 && shape.size() > 1 && shape != rows)
    fail("the labels are {}, but the image is {}", text(shape), text(rows));
  require_label_count(list.size(), element_count(row_shape));
  if (list.from_matlab && shape != rows) {
    warn(summary, {},
         phrase("the labels are {} and the rows {}; they are paired row by row, whereas MATLAB's "
                "reshape goes column by column",
                text(shape), text(rows)),
         {phrase("save both in one shape")});
  }
  TargetCells target = list_targets(list, request);
  warn_of_doubts(target, request.options, summary);
  return target;
}

LabelFiles::LabelFiles(const std::vector<LabelFile>& files, const Table& table,
                       const ReadRequest& request, Summary& summary)
    : n_rows_(table.rows()), task_(request.options.task), are_scored_(request.layout.has_value()) {
  SheetReader sheets(table, request);
  for (std::size_t k = 0; k < files.size(); ++k) {
    const std::string& source = request.options.label_files[k];
    Summary on_file;
    const auto from_list = [&](const LabelList& list) {
      return list.array_shape.empty() ? line_targets(list, request, n_rows_, on_file)
                                      : array_targets(list, table.row_shape, request, on_file);
    };
    const auto from_table = [&](const Table& sheet) {
      return sheets.read(with_paths_from(table, sheet), merged_.name, on_file);
    };
    overlay(in_file(source, [&] { return match(files[k], from_list, from_table); }), merged_);
    const Table* sheet = std::get_if<Table>(&files[k]);
    covers_rows_ = covers_rows_ || sheet == nullptr || !is_sheet(*sheet, n_rows_);
    if (sheet != nullptr) append(sheet->summary, on_file);
    for (Message& message : on_file.messages) {
      message.place.file = source;
      add(std::move(message), summary);
    }
  }
}

bool LabelFiles::fill_gaps_of(const TargetCells& column) const {
  std::set<std::string> answers;
  for (Index row = 0; row < n_rows_; ++row) {
    if (merged_.cells[row].empty()) continue;
    if (!column.cells[row].empty()) return false;
    answers.insert(label_key(merged_.cells[row]));
  }
  const auto is_answer = [&](const std::string& cell) { return answers.contains(label_key(cell)); };
  const Index n_blank = std::ranges::count(column.cells, "");
  // Quantities, and sets of tags, need not recur.
  return n_blank == n_rows_ || std::ranges::any_of(column.cells, is_answer) ||
         (task_ != Task::classify && !answers.empty());
}

bool LabelFiles::agree_with(const TargetCells& column) const {
  Index n_both = 0;
  Index n_same = 0;
  for (Index row = 0; row < n_rows_; ++row) {
    if (column.cells[row].empty() || merged_.cells[row].empty()) continue;
    ++n_both;
    n_same += label_key(column.cells[row]) == label_key(merged_.cells[row]) ? 1 : 0;
  }
  return n_both == 0 ? fill_gaps_of(column) : ratio(n_same, n_both) >= 0.9;
}

TargetCells LabelFiles::merged_into(TargetCells in_data, Summary& summary) const {
  if (empty()) {
    in_data.cells.resize(n_rows_);
    return in_data;
  }
  if (covers_rows_ && !in_data.cells.empty() && std::ranges::count(in_data.cells, "") == 0) {
    note(summary, "Used the labels of {} in place of the data's own.", option("labels"));
    in_data.cells.clear();
  }
  Index n_changed = 0;
  for (std::size_t row = 0; row < in_data.cells.size(); ++row) {
    const std::string& given = merged_.cells[row];
    if (!in_data.cells[row].empty() && !given.empty() &&
        label_key(in_data.cells[row]) != label_key(given)) {
      ++n_changed;
    }
  }
  if (n_changed > 0) {
    note(summary, "{} corrects {}.", option("labels"), counted(n_changed, "label"));
  }
  const Index n_blank = std::ranges::count(in_data.cells, "");
  if (are_scored_ && n_blank > 0 && n_blank < n_rows_) {
    warn(summary, {},
         phrase("the data's own {} are scored too, which flatters a model that was fitted to them",
                counted(n_rows_ - n_blank, "label")),
         {phrase("to score only those of {}, use {}", option("labels"), option("target", "none"))});
  }
  overlay(merged_, in_data);
  return in_data;
}

}  // namespace ulmus
