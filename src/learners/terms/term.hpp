// A stacked model is a sum of terms, each of which one learner fitted.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/row_source.hpp"
#include "learners/terms/matern.hpp"
#include "learners/terms/trees.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// With f(x) = bias + x slopes + h(x) output + the trees' leaves, where any part but the bias may be
// absent, the term is factor f(x), or factor max(f(x), 0)^2 if it is squared.
struct Term {
  std::string name{};
  std::vector<double> bias{};  // For each output.
  Matrix<double> slopes{};
  std::optional<MaternLayer> layer{};
  Matrix<double> output{};
  Trees trees{};
  bool squared = false;
  std::vector<double> factor = std::vector(bias.size(), 1.0);
  // The inverse of the ridge that `output` was fitted with.
  std::optional<double> c{};
};

// The sum of the terms, of which there must be one, for each row.
Matrix<double> term_outputs(const Context& context, std::span<const Term> terms,
                            const RowSource& inputs);

// The rows that a term is fitted to. None of it is owned.
struct LabeledRows {
  const RowSource& inputs;
  const Matrix<double>& targets;
  // How many labels each row stands for.
  const std::vector<double>& weights;

  // The weighted mean of the targets.
  std::vector<double> mean() const;
};

// Some of them, with their own targets and weights.
class LabeledSubset {
 public:
  LabeledSubset(const LabeledRows& all, const std::vector<Index>& rows);
  LabeledRows rows() const { return {inputs_, targets_, weights_}; }

 private:
  SelectedRows inputs_;
  Matrix<double> targets_;
  std::vector<double> weights_;
};

}  // namespace ulmus
