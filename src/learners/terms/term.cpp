#include "learners/terms/term.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// A hidden layer stays in the cache for this many rows. Trees are quicker on more rows at a time,
// if there are enough to share out.
constexpr Index cached_rows = 128;

void add_kernels(const MaternNeurons& neurons, const Matrix<double>& output, In<double> x,
                 Out<double> f) {
  // A matrix product would spend longer on rearranging the hidden layer than on so few outputs.
  const bool is_narrow = output.cols() <= 4;
  const Matrix<double> columns = is_narrow ? transposed<double>(output.view()) : Matrix<double>();
  serial_chunks(x.rows(), cached_rows, [&](Index first, Index count) {
    const Matrix<double> hidden = neurons(x.row_range(first, count));
    if (!is_narrow)
      gemm<double>(hidden, Op::plain, output, Op::plain, f.row_range(first, count), 1, 1);
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < columns.rows(); ++k)
        f(first + i, k) += dot<double>(hidden.row(i), columns.row(k));
    }
  });
}

void add_term(const Term& term, const std::optional<MaternNeurons>& neurons,
              const Matrix<double>& x, MatrixView<double> sums) {
  Matrix<double> f(x.rows(), sums.cols());
  if (!term.slopes.empty()) gemm<double>(x, Op::plain, term.slopes, Op::plain, f);
  if (neurons) add_kernels(*neurons, std::get<Kernels>(term.body).output, x, f);
  if (const auto* trees = std::get_if<Trees>(&term.body)) add_leaves(*trees, x, f);
  add_finished(term, f, sums);
}

// The terms share one read of each chunk of rows.
void add_terms(const Context& context, const std::vector<const Term*>& terms,
               const RowSource& inputs, Matrix<double>& sums) {
  std::vector<std::optional<MaternNeurons>> neurons(terms.size());
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (const auto* kernels = std::get_if<Kernels>(&terms[t]->body))
      neurons[t].emplace(kernels->layer);
  }
  Progress progress(context, "Predicting", inputs.rows());
  const Index chunk = cached_rows * std::clamp<Index>(inputs.rows() / 1024, 1, 8);
  parallel_chunks(inputs.rows(), chunk, [&](Index first, Index count) {
    Matrix<double> x(count, inputs.cols());
    read_rows(inputs, first, x.view());
    for (std::size_t t = 0; t < terms.size(); ++t)
      add_term(*terms[t], neurons[t], x, sums.view().row_range(first, count));
    progress.advance(count);
  });
}

}  // namespace

void add_finished(const Term& term, const Matrix<double>& f, MatrixView<double> sums) {
  for (Index i = 0; i < f.rows(); ++i) {
    for (Index k = 0; k < f.cols(); ++k) {
      const double value = f(i, k) + term.bias[k];
      sums(i, k) += term.factor[k] * (term.squared ? square(std::max(value, 0.0)) : value);
    }
  }
}

std::vector<Term> averaged_networks(std::vector<Network> networks) {
  std::vector<Term> terms;
  for (Network& network : networks) {
    Term& term = terms.emplace_back(Term{.bias = std::vector<double>(network.output.cols())});
    scale_by(ratio(1, std::ssize(networks)), term.factor);
    term.body = std::move(network);
  }
  return terms;
}

Matrix<double> term_outputs(const Context& context, std::span<const Term> terms,
                            const RowSource& inputs) {
  // A lone network's outputs may be as large as its inputs, so they are not copied.
  if (const auto* lone = std::get_if<Network>(&terms[0].body);
      lone != nullptr && terms.size() == 1 && terms[0].factor[0] == 1)
    return network_outputs(context, *lone, inputs);
  Matrix<double> sums(inputs.rows(), std::ssize(terms[0].bias));
  std::vector<const Term*> others;
  for (const Term& term : terms) {
    // A network reads the rows for itself, as it can keep them sparse and in float32.
    const auto* network = std::get_if<Network>(&term.body);
    if (network == nullptr) {
      others.push_back(&term);
      continue;
    }
    const Matrix<double> outputs = network_outputs(context, *network, inputs);
    for (Index i = 0; i < sums.rows(); ++i) {
      for (Index k = 0; k < sums.cols(); ++k) sums(i, k) += term.factor[k] * outputs(i, k);
    }
  }
  if (!others.empty()) add_terms(context, others, inputs, sums);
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
