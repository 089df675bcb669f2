#pragma once

#include <set>
#include <span>

#include "ulmus/evaluate.hpp"

namespace ulmus {

// Collects predictions split by split, and turns them into an Evaluation's scores.
class MetricAccumulator {
 public:
  // `truth` must outlive this.
  explicit MetricAccumulator(const Labels& truth) : truth_(truth) {}

  // One split. Row i of `predicted` belongs to rows[i] of the truth: its probabilities for
  // `classes`, which are matched to the truth's by name, or its regression values.
  void add(std::span<const Index> rows, const Matrix<double>& predicted,
           const std::vector<std::string>& classes);

  Evaluation result() const;

 private:
  void add_classes(std::span<const Index> rows, const Matrix<double>& predicted,
                   const std::vector<std::string>& classes);
  void score_classes(Evaluation& evaluation) const;
  void score_values(Evaluation& evaluation) const;

  const Labels& truth_;
  Index n_splits_ = 0;
  std::vector<Index> rows_;
  std::vector<std::string> classes_ = truth_.classes;
  std::vector<Index> predicted_classes_;
  std::vector<double> split_accuracies_;
  std::vector<double> errors_;  // Scored rows x outputs.
};

}  // namespace ulmus
