#include "page/answer_sheet.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/arrays.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/recoding.hpp"
#include "io/registry.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/asked.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/sheets/sheets.hpp"
#include "session/answers.hpp"

namespace ulmus {
namespace {

constexpr std::size_t max_name_bytes = 1000;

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
}

std::vector<Answer> sheet_answers(const Table& sheet, const DataFileContents& contents,
                                  const ReadOptions& options, Summary& summary) {
  const Table& table = contents.data.table;
  require_own_columns(sheet, table);
  const Index last = sheet.cols() - 1;
  if (trimmed(sheet.header[last]) != answers_title(contents.labels))
    refuse_sheet(phrase("its answers are for {}", shown(sheet.header[last])));
  const ReadRequest request{options, no_layout};
  const std::vector<std::string> labels = column_targets(sheet, last, request).cells;
  const std::vector<Index> rows =
      SheetReader(table, request).find_rows(sheet, last, all_indices(sheet.rows()), summary);
  const std::vector<Provenance> asked = read_asked(sheet);
  std::vector<Answer> answers;
  std::set<Index> seen;
  const std::vector<std::string>& classes = contents.labels.classes;
  for (Index i = 0; i < sheet.rows(); ++i) {
    if (rows[i] < 0 && labels[i].empty()) continue;
    if (rows[i] < 0) refuse_sheet(phrase("the data lacks some of its rows"));
    if (!seen.insert(rows[i]).second)
      fail_at(sheet.place(i), "row {} is answered twice", rows[i] + 1);

    const std::string label = labels[i].empty() ? "" : class_name(labels[i], classes, options, {});
    answers.push_back({rows[i], label, asked[i].asked, sheet.text->cell(i, last - 1) == "yes"});
  }
  return answers;
}

}  // namespace

std::string class_name(const std::string& answer, const std::vector<std::string>& classes,
                       const ReadOptions& options, const Dialect& dialect) {
  if (std::ranges::count(classes, answer) > 0) return answer;
  if (answer.size() > max_name_bytes || printable(answer) != answer)
    fail("a class's name must be one line of at most {} bytes", max_name_bytes);
  const auto read = [&](const std::string& cell) {
    return list_targets({.cells = {cell}, .decimal = dialect.decimal}, {options, no_layout})
        .cells[0];
  };
  std::string name = read(answer);
  if (!dialect.classes_keep_points) name = read(with_decimal(name, dialect.decimal));
  if (!options.verbatim) name = std::string(unguarded(name));
  if (name.empty()) fail("{} means \"no label\"; give the class another name", shown(answer));
  name = spelled_class(name, classes,
                       options.classes.empty() ? NewClasses::allowed : NewClasses::refused);
  try {
    recode(name, "UTF-8", dialect.encoding);
  } catch (const Error&) {
    fail("{} cannot be written in the data's encoding, {}", shown(name), dialect.encoding);
  }
  return name;
}

AnswerSheet::AnswerSheet(std::filesystem::path path)
    : path_(writable_sheet(std::move(path))), lock_(path_) {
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
    const LabelFile file = read_label_file(path_.string(), options);
    const auto* sheet = std::get_if<Table>(&file);
    if (sheet == nullptr) refuse_sheet(phrase("the page did not write it"));
    return sheet_answers(*sheet, contents, options, summary);
  });
}

void AnswerSheet::save(const DataFileContents& contents, const std::vector<Answer>& answers) {
  if (modified() && modified() != last_modified_) {
    fail_at({.file = path_.string()}, phrase("another program has changed it"),
            {phrase("start the server again")});
  }
  if (answers.empty()) {
    std::filesystem::remove(link_target(path_));
    return;
  }
  std::vector<Index> rows;
  std::vector<OutputColumn> added{{.name = "ulmus_asked"},
                                  {.name = "ulmus_checked"},
                                  {.name = answers_title(contents.labels), .holds_classes = true}};
  for (const Answer& answer : answers) {
    rows.push_back(answer.row);
    added[0].texts.emplace_back(name_of(answer.asked));
    added[1].texts.emplace_back(answer.is_checked ? "yes" : "");
    added[2].texts.push_back(answer.label);
  }
  write_sheet({contents.data.table, rows, std::move(added), {}}, path_);
  last_modified_ = modified();
}

}  // namespace ulmus
