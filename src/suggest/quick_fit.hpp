// The part of `auto` that can follow each new label at once.
#pragma once

#include <optional>

#include "auto/workspace.hpp"
#include "graph/propagation/propagation.hpp"

namespace ulmus {

// Follows quick_recipe(), with Laplace learning changed by a rank-one update for each new label.
class QuickFit {
 public:
  // The workspace must outlive it.
  QuickFit(const Job& job, const Workspace& workspace)
      : rows_(workspace.rows()), graph_(workspace.graph(job, 0)) {}

  // Fits the rows' classes, starting from the last ones.
  void follow(const Job& job, const Targets& targets);

  const MappedRows& rows() const { return rows_; }
  const NodeGraph& graph() const { return graph_; }
  // Both are the nodes'. There are no probabilities until two classes have a label.
  const Targets& given() const { return given_; }
  const Matrix<double>& probabilities() const { return probabilities_; }

 private:
  Propagation updated(const Job& job, const Targets& given);
  Matrix<double> logits(const Job& job, const Targets& targets, const Targets& given,
                        Matrix<double> propagated) const;

  const MappedRows& rows_;
  const NodeGraph& graph_;
  Targets given_;
  std::optional<Propagation> propagation_;
  Matrix<double> probabilities_;
};

}  // namespace ulmus
