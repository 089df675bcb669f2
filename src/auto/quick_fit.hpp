// The part of `auto` that can follow each new label at once.
#pragma once

#include <optional>

#include "auto/workspace.hpp"
#include "graph/propagation/propagation.hpp"

namespace ulmus {

// Laplace learning, which a new label changes by a rank-one update, and the learners that cost one
// pass over the nodes. Nothing is held out, so the graph's two have the stack's prior weights. On a
// table, the linear learner and the class sizes stand for all the others.
class QuickFit {
 public:
  // The workspace must outlive it.
  explicit QuickFit(const Workspace& workspace) : workspace_(workspace) {}

  // Fits the rows' classes, starting from the last ones.
  void follow(const Job& job, const Targets& targets);

  const Workspace& workspace() const { return workspace_; }
  // Both are the nodes'. There are no probabilities until two classes have a label.
  const Targets& given() const { return given_; }
  const Matrix<double>& probabilities() const { return probabilities_; }

 private:
  Propagation updated(const Job& job, const Targets& given);
  Matrix<double> logits(const Job& job, const Targets& given, Matrix<double> propagated) const;

  const Workspace& workspace_;
  Targets given_;
  std::optional<Propagation> propagation_;
  Matrix<double> probabilities_;
};

}  // namespace ulmus
