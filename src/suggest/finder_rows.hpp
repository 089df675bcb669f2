// The rows as a search compares them. Nothing here depends on a label.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "auto/workspace.hpp"
#include "features/ngrams.hpp"

namespace ulmus {

// The embeddings of a row's texts; the features of its images and other columns; and its words.
// Each of the three has a length of 1 at most.
struct FinderRow {
  std::span<const float> embeddings;
  std::span<const float> features;
  std::span<const Entry> words;
};

class FinderRows {
 public:
  // A description, as if it were a row that has that text alone.
  struct Described {
    std::vector<float> embeddings;
    std::vector<float> features;
    std::vector<Entry> words;

    FinderRow row() const { return {embeddings, features, words}; }
  };

  // `groups` are the column_groups() of some samples. The workspaces must outlive it.
  FinderRows(const Job& job, const std::vector<Samples>& groups,
             const std::function<const Workspace&(Index group)>& workspace_of);

  Index size() const { return features_.rows(); }
  Index n_words() const { return words_.width(); }
  bool has_texts() const { return !text_maps_.empty(); }

  FinderRow operator[](Index row) const {
    return {embeddings_.row(row), features_.row(row), words_[row]};
  }
  Described describe(const Context& context, const std::string& description) const;

 private:
  WordVectors words_;
  Matrix<float> embeddings_;
  Matrix<float> features_;
  std::vector<const InputMap*> text_maps_;
};

}  // namespace ulmus
