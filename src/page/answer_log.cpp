#include "page/answer_log.hpp"

#include "core/messages.hpp"

namespace ulmus {

AnswerLog::AnswerLog(AnswerSheet& sheet, const DataFileContents& contents,
                     std::vector<Answer> saved)
    : sheet_(sheet), contents_(contents), answers_(std::move(saved)) {
  find_positions();
  for (const Answer& answer : answers_) steps_.push_back({.changes = {{answer.row, std::nullopt}}});
}

void AnswerLog::find_positions() {
  positions_.assign(contents_.labels.rows(), -1);
  for (Index i = 0; i < std::ssize(answers_); ++i) positions_[answers_[i].row] = i;
}

const Answer* AnswerLog::find(Index row) const {
  return positions_[row] < 0 ? nullptr : &answers_[positions_[row]];
}

Answer AnswerLog::of(Index row) const {
  return positions_[row] < 0 ? Answer{.row = row} : answers_[positions_[row]];
}

void AnswerLog::save(std::vector<Answer> answers) {
  sheet_.save(contents_, answers);
  answers_ = std::move(answers);
  find_positions();
}

void AnswerLog::add(const std::vector<Answer>& answers, std::optional<Renaming> renaming) {
  std::vector<Answer> next = answers_;
  Step step{.renaming = std::move(renaming)};
  for (const Answer& answer : answers) {
    const Index position = positions_[answer.row];
    if (position < 0) {
      step.changes.push_back({answer.row, std::nullopt});
      next.push_back(answer);
    } else {
      step.changes.push_back({answer.row, std::exchange(next[position], answer)});
    }
  }
  save(std::move(next));
  steps_.push_back(std::move(step));
}

// The answers that a step added are the last.
void AnswerLog::undo() {
  if (steps_.empty()) fail("there is nothing to undo");
  std::vector<Answer> next = answers_;
  for (const auto& [row, earlier] : steps_.back().changes) {
    if (earlier) {
      next[positions_[row]] = *earlier;
    } else {
      next.pop_back();
    }
  }
  save(std::move(next));
  steps_.pop_back();
}

}  // namespace ulmus
