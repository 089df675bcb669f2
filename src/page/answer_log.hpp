#pragma once

#include <optional>
#include <vector>

#include "page/answer_sheet.hpp"

namespace ulmus {

// The answers, in steps that can be undone. A step counts only once the sheet holds it.
class AnswerLog {
 public:
  // Both must outlive it. Each of the `saved` answers is a step.
  AnswerLog(AnswerSheet& sheet, const DataFileContents& contents, std::vector<Answer> saved);

  const std::vector<Answer>& answers() const { return answers_; }
  // Null if the row has none.
  const Answer* find(Index row) const;
  // The rows of the last step.
  std::vector<Index> last_rows() const;

  // Adds answers, or replaces those of the same rows.
  void add(const std::vector<Answer>& answers);
  void undo();

 private:
  struct Change {
    Index row;
    std::optional<Answer> earlier;
  };

  AnswerSheet& sheet_;
  const DataFileContents& contents_;
  std::vector<Answer> answers_;
  std::vector<std::vector<Change>> steps_;
};

}  // namespace ulmus
