#pragma once

#include <optional>
#include <string>
#include <vector>

#include "page/answer_sheet.hpp"

namespace ulmus {

// The answers, in steps that can be undone. A step counts only once the sheet holds it.
class AnswerLog {
 public:
  struct Change {
    Index row;
    std::optional<Answer> earlier;
  };
  struct Renaming {
    std::string old;
    std::string name;
    bool merges;  // Whether that was another class's.
  };
  struct Step {
    std::vector<Change> changes{};
    std::optional<Renaming> renaming{};
  };

  // Both must outlive it. Each of the `saved` answers is a step.
  AnswerLog(AnswerSheet& sheet, const DataFileContents& contents, std::vector<Answer> saved);

  const std::vector<Answer>& answers() const { return answers_; }
  // Null if the row has none.
  const Answer* find(Index row) const;
  // The row's answer, or an empty one.
  Answer of(Index row) const;
  // Null if there is none.
  const Step* last_step() const { return steps_.empty() ? nullptr : &steps_.back(); }

  // Adds answers for different rows, or replaces those that they had.
  void add(const std::vector<Answer>& answers, std::optional<Renaming> renaming = {});
  void undo();

 private:
  void save(std::vector<Answer> answers);
  void find_positions();

  AnswerSheet& sheet_;
  const DataFileContents& contents_;
  std::vector<Answer> answers_;
  std::vector<Index> positions_;  // Of each row's answer, or -1.
  std::vector<Step> steps_;
};

}  // namespace ulmus
