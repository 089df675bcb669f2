#include "page/answer_sheet.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/arrays.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/registry.hpp"
#include "page/typed_labels.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/asked.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/label_files.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/sheets/sheets.hpp"
#include "session/answers.hpp"

namespace ulmus {
namespace {

std::filesystem::path writable_sheet(std::filesystem::path path) {
  refuse(path.empty() || is_stream(path), "{} must name a file", option("answers"));
  check_writable(path);
  check_sheet_format(path);
  return path;
}

[[noreturn]] void refuse_sheet(Phrase cause) {
  fail(std::move(cause), {phrase("give it with {} instead, and name a new sheet with {}",
                                 option("labels"), option("answers"))});
}

// The sheet is written anew from the data's cells, so it may hold nothing else.
void require_own_columns(const Table& sheet, const Table& table) {
  if (!find_named(sheet.names(), "ulmus_checked"))
    refuse_sheet(phrase("the page did not write it"));
  for (const Index j : sheet_columns(sheet, table).added) {
    if (j + 1 < sheet.cols())
      refuse_sheet(phrase("the data has no column {}", shown(sheet.fields[j].name)));
  }
  const std::vector<std::string> names = sheet.names();
  if (names.size() < 4 || names[names.size() - 3] != "ulmus_asked")
    refuse_sheet(phrase("its last columns are not those that the page wrote"));
  if (sheet.has_notes || !sheet.title.empty()) refuse_sheet(phrase("it has notes beside its rows"));
  for (const std::string& name : names) {
    constexpr std::array own{"ulmus_row",       "ulmus_note",    "ulmus_not",   "ulmus_search",
                             "ulmus_turn",      "ulmus_written", "ulmus_asked", "ulmus_checked",
                             "ulmus_annotator", "ulmus_task"};
    if (is_ulmus_column(name) && std::ranges::count(own, name) == 0)
      refuse_sheet(phrase("the page did not write the column {}", shown(name)));
  }
}

// Each save signs all answers with one name, which must not take another's place.
void require_annotator(const Table& sheet, const std::string& annotator) {
  const std::vector<std::string> names = read_annotators(sheet);
  const auto is_by = [&](const std::string& person) {
    return std::ranges::all_of(
        names, [&](const std::string& name) { return is_one_person(name, person); });
  };
  if (is_by(annotator)) return;
  if (!is_by(names[0])) refuse_sheet(phrase("it holds the answers of several people"));
  fail(phrase("it holds the answers of {}", shown(names[0])),
       {phrase("to go on with them, give that name with {}", option("annotator")),
        phrase("name a new sheet with {}", option("answers"))});
}

std::vector<Index> rows_in_data(const Table& sheet, const Table& table, const ReadRequest& request,
                                Summary& summary) {
  try {
    return SheetReader(table, request)
        .find_rows(sheet, sheet.cols() - 1, all_indices(sheet.rows()), summary);
  } catch (const Error& error) {
    fail_at(error.message().place, error.message().cause,
            {phrase("give the data that it was made from"),
             phrase("name a new sheet with {}", option("answers"))});
  }
}

std::string read_note(const Table& sheet, Index row, const ReadOptions& options) {
  const std::optional<Index> column = find_named(sheet.names(), "ulmus_note");
  const std::string_view cell = column ? sheet.text->cell(row, *column) : "";
  return std::string(options.verbatim ? cell : unguarded(cell));
}

// The columns that a sheet has only if it has something for them.
std::vector<OutputColumn> further_columns(const std::vector<Answer>& answers, Task task) {
  std::vector<OutputColumn> columns = screening_columns(transformed(answers, &Answer::how));
  columns.insert(columns.begin(), {"ulmus_note", transformed(answers, &Answer::note)});
  columns.push_back(task_column(task, std::ssize(answers)));
  return columns;
}

// `unmatched` gets the sheet's rows whose answers are for no row of the data.
std::vector<Answer> sheet_answers(const Table& sheet, const DataFileContents& contents,
                                  const ReadOptions& options, std::vector<Index>& unmatched,
                                  Summary& summary) {
  const Table& table = contents.data.table;
  require_own_columns(sheet, table);
  require_task(sheet, options.task);
  const Index last = sheet.cols() - 1;
  if (trimmed(sheet.header[last]) != answers_title(contents.labels))
    refuse_sheet(phrase("its answers are for {}", shown(sheet.header[last])));
  const ReadRequest request{options, no_layout};
  const Labels& given = contents.labels;
  std::vector<std::string> labels = column_targets(sheet, last, request).cells;
  restore_spellings(written_labels(sheet), given.classes, labels, summary);
  const std::vector<Index> rows = rows_in_data(sheet, table, request, summary);
  const std::vector<Provenance> asked = read_asked(sheet);
  std::vector<Answer> answers;
  std::map<Index, std::string> seen;
  const Answers first(given, options.task);
  Answers answered = first;
  std::vector<Index> overruled;
  for (Index i = 0; i < sheet.rows(); ++i) {
    const Index row = rows[i];
    // A row that was deleted may leave a copy behind, which has an answer of its own.
    if (row < 0 || !seen.emplace(row, labels[i]).second) {
      if (row >= 0 && seen[row] != labels[i])
        fail_at(sheet.place(i), "row {} is answered twice", row + 1);
      if (!labels[i].empty() || !read_note(sheet, i, options).empty()) unmatched.push_back(i);
      continue;
    }
    const std::string label =
        labels[i].empty() ? "" : typed_label(labels[i], given.classes, options, {});
    if (!label.empty() && given.is_labeled(row)) {
      answered.set(row, label);
      if (answered.has_changed_since(first, row)) overruled.push_back(row);
    }
    answers.push_back({row, label, asked[i], sheet.text->cell(i, last - 1) == "yes",
                       read_note(sheet, i, options)});
  }
  warn_of_overruled(overruled, "the data", summary);
  return answers;
}

}  // namespace

AnswerSheet::AnswerSheet(std::filesystem::path path, std::string annotator)
    : path_(writable_sheet(std::move(path))), annotator_(std::move(annotator)), lock_(path_) {
  if (lock_.is_held()) return;
  fail_at({.file = path_.string()}, phrase("another server is using this sheet"),
          {phrase("stop that one"), phrase("name another with {}", option("answers"))});
}

std::optional<std::filesystem::file_time_type> AnswerSheet::modified() const {
  std::error_code missing;
  const auto time = last_write_time(path_, missing);
  return missing ? std::nullopt : std::optional(time);
}

std::vector<Answer> AnswerSheet::load(const DataFileContents& contents, const ReadOptions& options,
                                      Summary& summary) {
  last_modified_ = modified();
  if (!last_modified_ || file_size(path_) == 0) return {};
  return in_file(path_.string(), [&] {
    LabelFile file = read_label_file(path_.string(), options);
    auto* sheet = std::get_if<Table>(&file);
    if (sheet == nullptr) refuse_sheet(phrase("the page did not write it"));
    require_annotator(*sheet, annotator_);
    Summary on_sheet;
    std::vector<Answer> answers =
        sheet_answers(loaded_.emplace(std::move(*sheet)), contents, options, unmatched_, on_sheet);
    for (Message& message : on_sheet.messages) message.place.file = path_.string();
    append(on_sheet, summary);
    return answers;
  });
}

void AnswerSheet::save(const DataFileContents& contents, const std::vector<Answer>& answers) {
  if (modified() && modified() != last_modified_) {
    fail_at({.file = path_.string()}, phrase("another program has changed it"),
            {phrase("start the server again")});
  }
  if (answers.empty() && unmatched_.empty()) {
    if (loaded_ && loaded_->has_other_parts)
      fail("the sheet has other worksheets, so its last answer cannot be removed");
    std::filesystem::remove(link_target(path_));
    return;
  }
  const std::vector<Index> rows = transformed(answers, &Answer::row);
  const std::vector<std::string> labels = transformed(answers, &Answer::label);
  std::vector<OutputColumn> added{
      {.name = "ulmus_asked"},
      {.name = "ulmus_checked"},
      labels_column(answers_title(contents.labels), labels, contents.task)};
  for (const Answer& answer : answers) {
    added[0].texts.emplace_back(name_of(answer.how.asked));
    added[1].texts.emplace_back(answer.is_checked ? "yes" : "");
  }
  if (std::ranges::any_of(added.back().texts, may_be_respelt))
    added.insert(added.begin(), written_column(labels));
  std::vector<OutputColumn> further = further_columns(answers, contents.task);
  // Rows that the data has lost keep their cells in these.
  std::erase_if(further, [&](const OutputColumn& column) {
    return std::ranges::all_of(column.texts, &std::string::empty) &&
           (unmatched_.empty() || !find_named(loaded_->names(), column.name));
  });
  added.insert(added.begin(), further.begin(), further.end());
  if (!annotator_.empty())
    added.insert(added.begin(), annotator_column(annotator_, std::ssize(rows)));
  write_sheet(
      {contents.data.table, rows, std::move(added), {}, loaded_ ? &*loaded_ : nullptr, unmatched_},
      path_, IfHeld::discard);
  last_modified_ = modified();
}

}  // namespace ulmus
