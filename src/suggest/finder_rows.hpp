// The rows as a search compares them. Nothing here depends on a label.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "auto/workspace.hpp"
#include "features/ngrams.hpp"

namespace ulmus {

// A row has a dense part, with a stretch for each group of columns, and the words of its texts.
// Each part is of length 1 at most.
struct FinderRow {
  std::span<const float> dense;
  std::span<const Entry> words;
};

class FinderRows {
 public:
  // A description, as if it were a row that has that text alone.
  struct Described {
    std::vector<float> dense;
    std::vector<Entry> words;
  };

  // `groups` are the column_groups() of some samples. The workspaces must outlive it.
  FinderRows(const Job& job, const std::vector<Samples>& groups,
             const std::function<const Workspace&(Index group)>& workspace_of);

  Index size() const { return dense_.rows(); }
  Index dense_width() const { return dense_.cols(); }
  Index n_words() const { return words_.width(); }
  bool has_texts() const { return !texts_.empty(); }

  FinderRow operator[](Index row) const { return {dense_.row(row), words_[row]}; }
  Described describe(const Context& context, const std::string& description) const;

 private:
  struct TextGroup {
    const InputMap* map;
    Index first;  // Of its stretch.
  };

  WordVectors words_;
  Matrix<float> dense_;
  std::vector<TextGroup> texts_;
  double group_length_ = 1;
};

}  // namespace ulmus
