#include "learners/terms/term.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

void add_term(const Term& term, const std::optional<MaternNeurons>& neurons,
              const Matrix<double>& x, MatrixView<double> sums) {
  Matrix<double> f(x.rows(), sums.cols());
  if (!term.slopes.empty()) gemm<double>(x, Op::plain, term.slopes, Op::plain, f);
  if (neurons) gemm<double>((*neurons)(x), Op::plain, term.output, Op::plain, f, 1, 1);
  add_leaves(term.trees, x, f);
  for (Index i = 0; i < f.rows(); ++i) {
    for (Index k = 0; k < f.cols(); ++k) {
      const double value = f(i, k) + term.bias[k];
      sums(i, k) += term.factor[k] * (term.squared ? square(std::max(value, 0.0)) : value);
    }
  }
}

}  // namespace

Matrix<double> term_outputs(const Context& context, std::span<const Term> terms,
                            const RowSource& inputs) {
  std::vector<std::optional<MaternNeurons>> neurons(terms.size());
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (const auto& layer = terms[t].layer) neurons[t].emplace(*layer);
  }
  Matrix<double> sums(inputs.rows(), std::ssize(terms[0].bias));
  Progress progress(context, "Predicting", inputs.rows());
  parallel_chunks(inputs.rows(), 128, [&](Index first, Index count) {
    Matrix<double> x(count, inputs.cols());
    read_rows(inputs, first, x.view());
    for (std::size_t t = 0; t < terms.size(); ++t)
      add_term(terms[t], neurons[t], x, sums.view().row_range(first, count));
    progress.advance(count);
  });
  return sums;
}

std::vector<double> LabeledRows::mean() const {
  return mean_row(MatrixRows<double>(targets), weights);
}

LabeledSubset::LabeledSubset(const LabeledRows& all, const std::vector<Index>& rows)
    : inputs_(all.inputs, rows),
      targets_(take(all.targets, rows)),
      weights_(take(all.weights, rows)) {}

}  // namespace ulmus
