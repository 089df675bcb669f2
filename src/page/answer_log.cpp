#include "page/answer_log.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

// Without an `answer`, removes the row's. Returns the one that it had.
std::optional<Answer> replace_answer(Index row, const std::optional<Answer>& answer,
                                     std::vector<Answer>& answers) {
  const auto found = std::ranges::find(answers, row, &Answer::row);
  if (found == answers.end()) {
    if (answer) answers.push_back(*answer);
    return std::nullopt;
  }
  Answer earlier = *found;
  if (answer) {
    *found = *answer;
  } else {
    answers.erase(found);
  }
  return earlier;
}

}  // namespace

AnswerLog::AnswerLog(AnswerSheet& sheet, const DataFileContents& contents,
                     std::vector<Answer> saved)
    : sheet_(sheet), contents_(contents), answers_(std::move(saved)) {
  for (const Answer& answer : answers_) steps_.push_back({{answer.row, std::nullopt}});
}

const Answer* AnswerLog::find(Index row) const {
  const auto found = std::ranges::find(answers_, row, &Answer::row);
  return found == answers_.end() ? nullptr : &*found;
}

std::vector<Index> AnswerLog::last_rows() const {
  if (steps_.empty()) return {};
  return transformed(steps_.back(), &Change::row);
}

void AnswerLog::add(const std::vector<Answer>& answers) {
  std::vector<Answer> next = answers_;
  std::vector<Change> step = transformed(answers, [&](const Answer& answer) {
    return Change{answer.row, replace_answer(answer.row, answer, next)};
  });
  sheet_.save(contents_, next);
  answers_ = std::move(next);
  steps_.push_back(std::move(step));
}

void AnswerLog::undo() {
  if (steps_.empty()) fail("there is nothing to undo");
  std::vector<Answer> next = answers_;
  for (const auto& [row, earlier] : steps_.back()) replace_answer(row, earlier, next);
  sheet_.save(contents_, next);
  answers_ = std::move(next);
  steps_.pop_back();
}

}  // namespace ulmus
