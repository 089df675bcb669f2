// A predictor is a weighted sum of terms, each of which one learner fitted.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/row_source.hpp"
#include "learners/elm/network.hpp"
#include "learners/terms/matern.hpp"
#include "learners/terms/trees.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// h(x) output, for a layer h of Matérn kernels.
struct Kernels {
  MaternLayer layer{};
  Matrix<double> output{};  // Neurons x outputs.
};

// With f(x) = bias + x slopes + body(x), where the slopes and the body may be absent, the term is
// factor f(x), or factor max(f(x), 0)^2 if it is squared. A network is the whole of its f.
struct Term {
  std::string name{};
  std::vector<double> bias{};  // For each output.
  Matrix<double> slopes{};
  std::variant<std::monostate, Kernels, Trees, Network> body{};
  bool squared = false;
  std::vector<double> factor = std::vector(bias.size(), 1.0);
  // The inverse of the ridge that the kernels' output was fitted with.
  std::optional<double> c{};
  // False if its solver stopped at the limit of steps.
  bool converged = true;
};

// Adds the term to `sums`, given each row's f(x) without the bias.
void add_finished(const Term& term, const Matrix<double>& f, MatrixView<double> sums);

// Terms that give the mean of the networks.
std::vector<Term> averaged_networks(std::vector<Network> networks);

// The sum of the terms, of which there must be one, for each row.
Matrix<double> term_outputs(const Context& context, std::span<const Term> terms,
                            const RowSource& inputs);

// A view of the rows that a term is fitted to.
struct LabeledRows {
  const RowSource& inputs;
  const Matrix<double>& targets;
  // How many labels each row stands for.
  const std::vector<double>& weights;

  // The weighted mean of the targets.
  std::vector<double> mean() const;
};

// Some of those rows, with copies of their targets and weights.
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
