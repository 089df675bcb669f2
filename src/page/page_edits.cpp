#include <algorithm>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "page/page.hpp"
#include "page/typed_labels.hpp"
#include "schema/labels/tags.hpp"
#include "suggest/finding.hpp"

namespace ulmus {
namespace {

std::string joined_labels(const std::string& earlier, const std::string& added) {
  std::vector<std::string> tags = tags_in(earlier);
  for (const std::string& tag : tags_in(added)) {
    if (std::ranges::count(tags, tag) == 0) tags.push_back(tag);
  }
  return joined_tags(tags);
}

}  // namespace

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
    const bool is_corrected = earlier.how.asked == Asked::confirmed && earlier.label != label;
    return is_corrected ? Asked::corrected : earlier.how.asked;
  }
  if (labels_.is_labeled(row)) return Asked::given;
  if (request.contains("sought")) return Asked::screened;
  if (request.value("picks", false)) {
    const bool agrees = task() == Task::classify &&
                        is_guessed_as(row, class_positions({label}, labels_.classes)[0]);
    return agrees ? Asked::confirmed : Asked::picked;
  }
  return question_ && question_->row == row ? question_->asked : Asked::picked;
}

// "rows" and their "label", which is null to skip them. It may be one that "checks" a doubt, that
// "confirms" or "corrects" the grid, or that "picks" from a list. Rows that were read for a
// "sought" class may go without a label. One that "checks" without a label keeps the row's own.
// Tags that are picked for a labelled row join its others.
void Page::answer(const Json& request) {
  const std::vector<Index> rows = checked_rows(request.at("rows"));
  if (rows.empty()) fail("no row is selected");
  const bool checks = request.value("checks", false);
  std::string label = checks ? session_.answers().label(rows[0]).value_or("") : "";
  if (!request.at("label").is_null())
    label = typed_label(request["label"], labels_.classes, read_, contents_.data.table.dialect,
                        contents_.unit);
  std::vector<Answer> answers = transformed(rows, [&](Index row) {
    if (label.empty() && labels_.is_labeled(row)) fail("a row with a label cannot be skipped");
    Answer answer = log_.of(row);
    answer.how.asked = how_asked(row, label, request);
    const std::optional<std::string> earlier = session_.answers().label(row);
    const bool adds = earlier && task() == Task::multilabel && request.value("picks", false);
    answer.label = adds ? joined_labels(*earlier, label) : label;
    answer.is_checked = checks;
    if (!label.empty()) answer.how.ruled_out.clear();
    return answer;
  });
  if (request.contains("sought")) {
    const std::string sought = spelled(request["sought"]);
    std::vector<Provenance> turns = next_turns(labels_, sought, std::ssize(rows));
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (label.empty()) turns[k].ruled_out = {sought};
      add_readings(turns[k], answers[k].how);
    }
  }
  log_.add(answers);
  follow_log(rows);
}

// Gives the labels of a "class" another "name", which may be that of another class.
void Page::rename(const Json& request) {
  if (!read_.classes.empty()) refuse_renaming();
  const std::string old = labels_.classes[checked_class(request.at("class"))];
  std::vector<std::string> others = labels_.classes;
  std::erase(others, old);
  // A sheet's answers are read in the data's spellings.
  std::ranges::copy(contents_.labels.classes, std::back_inserter(others));
  const std::string name =
      class_name(request.at("name"), others, read_, contents_.data.table.dialect);
  if (name == old) fail("that is its name already, whatever the case");

  Answers renamed = session_.answers();
  renamed.rename(old, name);
  std::vector<Answer> answers;
  for (Index row = 0; row < labels_.rows(); ++row) {
    const bool is_relabeled = renamed.has_changed_since(session_.answers(), row);
    const Provenance& how = renamed.provenance(row);
    if (row >= n_rows() && is_relabeled)
      fail("rows of {} are labelled {}; rename it in that file", option("learn_from"), shown(old));
    if (row >= n_rows() || (!is_relabeled && how == session_.provenance(row))) continue;
    Answer& answer = answers.emplace_back(log_.of(row));
    answer.how.screenings = how.screenings;
    answer.how.ruled_out = how.ruled_out;
    if (!is_relabeled) continue;
    if (answer.label.empty()) answer.how.asked = Asked::given;
    answer.label = renamed.label(row).value();
  }
  if (answers.empty()) fail("no row is labelled {}, so nothing would change", shown(old));
  // The old name keeps its guidance, for an undo.
  if (guidance_.of(name).empty()) guidance_.set(name, guidance_.of(old));
  log_.add(answers, {{old, name, std::ranges::count(labels_.classes, name) > 0}});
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
  if (is_question(last)) question_ = {last.how.asked, last.row};
  if (last.how.asked == Asked::given) question_ = asked;
}

}  // namespace ulmus
