// Moves the borders between classes to where the graph is thin.
#pragma once

#include "methods/label_graph.hpp"

namespace ulmus {

// Adds to each class's scores the amount that gives it its share of the rows (Sinkhorn's scaling).
void shift_to_shares(Matrix<double>& scores, const RowGroups& groups,
                     std::span<const double> shares);

double nodes_per_label(const LabelGraph& graph);

// The share of the edges' weight that leaves a class.
struct Cut {
  double overall = 0;
  double per_class = 0;    // Averaged over the classes: the normalised cut.
  double over_chance = 0;  // Over what classes of these sizes would lose if dealt at random.
};

struct Partition {
  Matrix<double> scores;
  Cut cut;
};

// Threshold dynamics (the MBO scheme): diffuse the winners, and pick them again. The lower `trust`
// is, the less the first `scores` move.
class Sharpener {
 public:
  Sharpener(const Job& job, const LabelGraph& graph, const Matrix<double>& scores, double trust);

  Partition with_shares(std::span<const double> shares) const;
  Partition with_free_sizes() const;
  // Lets the borders settle nearby, whatever that does to the sizes.
  Partition released(const Partition& held) const;

 private:
  Partition run(Matrix<double> current, std::span<const double> shares, Index rounds) const;
  bool recut_pair(std::int32_t a, std::int32_t b, std::vector<std::int32_t>& classes) const;

  const Job& job_;
  const LabelGraph& graph_;
  const Matrix<double>& scores_;
  SparseMatrix walk_;
  Index steps_;
  double hold_;  // The weight of the first scores in every round.
};

}  // namespace ulmus
