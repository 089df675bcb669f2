#include <algorithm>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "page/page.hpp"
#include "page/screening.hpp"

namespace ulmus {

// False if the action is no edit.
bool Page::edit(const std::string& action, const Json& request) {
  if (action == "guide") {
    guide(request);
    return true;
  }
  if (action != "answer" && action != "rename" && action != "note" && action != "undo")
    return false;
  if (request.at("revision") != revision_)
    fail("another tab has answered since, so this answer was not saved");
  if (action == "answer") answer(request);
  if (action == "rename") rename(request);
  if (action == "note") note(request);
  if (action == "undo") undo();
  return true;
}

// A row that is answered again keeps the way in which it was first asked. One that a person picks
// only to agree with its guess tells no more than one in the grid.
Asked Page::how_asked(Index row, const std::string& label, const Json& request) const {
  if (request.value("confirms", false)) return Asked::confirmed;
  if (request.value("corrects", false)) return Asked::corrected;
  if (const Answer earlier = log_.of(row); !earlier.label.empty()) {
    const bool is_corrected = earlier.asked == Asked::confirmed && earlier.label != label;
    return is_corrected ? Asked::corrected : earlier.asked;
  }
  if (labels_.is_labeled(row)) return Asked::given;
  if (request.contains("sought")) return Asked::screened;
  if (request.value("picks", false))
    return guess(row) >= 0 && labels_.classes[guess(row)] == label ? Asked::confirmed
                                                                   : Asked::picked;
  return question_ && question_->row == row ? question_->asked : Asked::picked;
}

// "rows" and their "label", which is null to skip them. It may be one that "checks" a doubt, that
// "confirms" or "corrects" the grid, or that "picks" from a list. Rows that were read for a
// "sought" class may go without a label.
void Page::answer(const Json& request) {
  const std::string label = request.at("label").is_null() ? "" : spelled(request.at("label"));
  const std::vector<Index> rows = checked_rows(request.at("rows"));
  if (rows.empty()) fail("no row is selected");
  const std::vector<Answer> answers = transformed(rows, [&](Index row) {
    if (label.empty() && labels_.is_labeled(row)) fail("a row with a label cannot be skipped");
    Answer answer = log_.of(row);
    answer.asked = how_asked(row, label, request);
    answer.label = label;
    answer.is_checked = request.value("checks", false);
    if (request.contains("sought")) add_screening(log_, spelled(request["sought"]), answer);
    return answer;
  });
  log_.add(answers);
  follow_log(rows);
}

// Gives the labels of a "class" another "name", which may be that of another class.
void Page::rename(const Json& request) {
  if (!read_.classes.empty()) refuse_renaming();
  const Index k = checked_class(request.at("class"));
  const std::string old = labels_.classes[k];
  std::vector<std::string> others = labels_.classes;
  std::erase(others, old);
  // A sheet's answers are read in the data's spellings.
  std::ranges::copy(contents_.labels.classes, std::back_inserter(others));
  const std::string name =
      class_name(request.at("name"), others, read_, contents_.data.table.dialect);
  if (name == old) fail("that is the class's name already, whatever its case");
  if (std::ranges::count(std::span(labels_.indices).subspan(n_rows()), k) > 0)
    fail("rows of {} have the class {}; rename it in that file", option("learn_from"), shown(old));
  const bool merges = std::ranges::count(labels_.classes, name) > 0;

  std::vector<Answer> answers;
  for (Index row = 0; row < n_rows(); ++row) {
    Answer answer = log_.of(row);
    const bool was_screened =
        merges ? drop_screenings({old, name}, answer) : rename_screening(old, name, answer);
    if (labels_.indices[row] == k) {
      if (answer.label.empty()) answer.asked = Asked::given;
      answer.label = name;
    }
    if (was_screened || labels_.indices[row] == k) answers.push_back(std::move(answer));
  }
  // The old name keeps its guidance, for an undo.
  if (guidance_.of(name).empty()) guidance_.set(name, guidance_.of(old));
  log_.add(answers, old, merges);
  follow_log(transformed(answers, &Answer::row));
}

// A "row" and its "text". The question stays.
void Page::note(const Json& request) {
  Answer answer = log_.of(checked_row(request.at("row")));
  const std::string text(trimmed(request.at("text").get<std::string>()));
  if (text == answer.note) return;
  check_line(text, "a note", contents_.data.table.dialect);
  answer.note = text;
  log_.add({answer});
  ++revision_;
  ++version_;
}

void Page::guide(const Json& request) {
  const std::string text(trimmed(request.at("text").get<std::string>()));
  check_line(text, "guidance", {});
  guidance_.set(labels_.classes[checked_class(request.at("class"))], text);
  ++version_;
}

// A question whose answer is undone is asked again.
void Page::undo() {
  if (log_.last_step() == nullptr) fail("there is nothing to undo");
  const std::vector<Index> rows = transformed(log_.last_step()->changes, &AnswerLog::Change::row);
  const Answer last = log_.of(rows[0]);
  const std::optional<Question> asked = question_;
  log_.undo();
  follow_log(rows);
  refresh();
  const Answer now = log_.of(rows[0]);
  if (rows.size() > 1 || labels_.is_labeled(last.row) || is_skip(now)) return;
  if (is_question(last)) question_ = {last.asked, last.row};
  if (last.asked == Asked::given) question_ = asked;
}

}  // namespace ulmus
