// Finds the labels that are no independent test of each other: repeated customers, copies,
// neighbouring days. Held out one by one, they would flatter a fit.
#pragma once

#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Disjoint sets of labels. Each starts as a set by itself.
class Entities {
 public:
  explicit Entities(Index n_labels);

  void join(Index a, Index b);
  // For each label, the first of its set.
  std::vector<Index> firsts() const;

 private:
  Index first_of(Index label) const;

  mutable std::vector<Index> earlier_;
};

// Joins the `labels` that are closer to each other than all but a few of the `others`, which are
// unlabelled rows, come to any label. It does so only where clearly more labels are that close than
// a fair sample would have. This is nearest-neighbour distance matching (Milà and others 2022).
void join_close_labels(const Matrix<float>& labels, const Matrix<float>& others,
                       Entities& entities);

// With no unlabelled row to compare with, joins the `labels` if most lie in small clumps with a gap
// around each, and that leaves at least `min_entities`. `sources` has each coordinate's column.
void join_clumps(const Matrix<float>& labels, const std::vector<Index>& sources, Index min_entities,
                 Entities& entities);

}  // namespace ulmus
