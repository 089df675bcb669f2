// Which unread rows are the likeliest to be of the class sought.
#pragma once

#include <string>
#include <vector>

#include "core/random.hpp"
#include "suggest/finder_rows.hpp"
#include "suggest/finding.hpp"

namespace ulmus {

struct FinderExample {
  FinderRow row;
  bool is_found;
  double cost = 1;
};

// A row's score is the sum of its parts' products with these, plus the bias.
struct FinderWeights {
  std::vector<float> embeddings;
  std::vector<float> features;
  std::vector<double> words;
  double bias = 0;

  double score(FinderRow row) const;
};

// A support vector machine. With y = 1 for found rows and -1 for others, and s their scores,
//
//   minimise  (|embeddings|^2 / prior + |features|^2 + |words|^2 + bias^2) / 2
//             + the sum of cost max(0, 1 - y s)^2,
//
// by coordinate descent on the dual. A pass costs as much as scoring the examples, and a few passes
// do, so each answer can have a fit of its own. There must be an example.
FinderWeights fit_finder(std::span<const FinderExample> examples, Index n_words, double prior,
                         Random& random);

// Its order depends only on what it is given in that call.
class Finder {
 public:
  // As for FinderRows.
  Finder(const Job& job, const std::vector<Samples>& groups,
         const std::function<const Workspace&(Index group)>& workspace_of)
      : rows_(job, groups, workspace_of) {}

  bool searches_by(const std::string& description) const {
    return !description.empty() && rows_.has_texts();
  }

  // At most `count` rows that are neither `read` nor `passed` over, the likeliest first. If there
  // are texts, the description counts as one more found row. With neither, the order is random.
  std::vector<Index> likeliest(const Job& job, std::span<const Reading> read,
                               const std::string& description, Index count,
                               std::span<const Index> passed);

 private:
  FinderRows rows_;
  // The last description is kept, as an encoder takes long over it.
  std::string description_;
  FinderRows::Described described_;
};

}  // namespace ulmus
