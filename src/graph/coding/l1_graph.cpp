#include "graph/coding/l1_graph.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/sparse.hpp"
#include "graph/coding/basis_pursuit.hpp"
#include "graph/coding/global_lasso.hpp"
#include "graph/coding/lasso.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "linalg/small_systems.hpp"

namespace ulmus {
namespace {

struct Code {
  std::vector<double> coefficients;
  bool converged = true;
};

// The lasso over a few rows. With noise, the identity's atoms join as they come to break the
// optimality conditions: their correlations are the residual itself.
Code local_lasso(Matrix<double> atoms, std::span<const double> target, const L1Options& options) {
  const Index n_rows = atoms.rows();
  Code code;
  double penalty = 0;
  std::vector<bool> joined(target.size());
  for (bool first_pass = true;; first_pass = false) {
    std::vector<double> correlation(atoms.rows());
    gemv(atoms, Op::plain, target, correlation);
    if (first_pass) {
      for (const double value : correlation) penalty = std::max(penalty, std::abs(value));
      for (const double value : target)
        penalty = std::max(penalty, options.noise ? std::abs(value) : 0);
      penalty *= options.alpha;
    }
    const Matrix<double> gram = product<double>(atoms, Op::plain, atoms, Op::transpose);
    code.coefficients.resize(atoms.rows());
    code.converged =
        solve_lasso({penalty, options.positive ? n_rows : 0}, gram, correlation, code.coefficients);
    if (!options.noise) return code;

    std::vector<double> residual(target.begin(), target.end());
    gemv(atoms, Op::transpose, code.coefficients, residual, -1, 1);
    std::vector<Index> joining = all_indices(atoms.cols());
    std::erase_if(joining, [&](Index j) { return joined[j] || std::abs(residual[j]) <= penalty; });
    if (joining.empty()) return code;
    Matrix<double> grown(atoms.rows() + std::ssize(joining), atoms.cols());
    copy_into(atoms.view(), grown.view());
    for (Index k = 0; k < std::ssize(joining); ++k) {
      grown(atoms.rows() + k, joining[k]) = 1;
      joined[joining[k]] = true;
    }
    atoms = std::move(grown);
  }
}

// Codes each row on its own, over its neighbours or over all the others.
Codes code_row_by_row(const Context& context, const RowSource& source, const L1Options& options) {
  const Atoms unit_rows(source, false);
  const Index n = source.rows();
  const Index n_atoms = std::min(n - 1, options.candidates.value_or(n));
  const Index side = options.alpha > 0 ? n_atoms : std::min(n_atoms, source.cols());
  require_memory(context,
                 3 * (bytes_of<double>(n_atoms, source.cols()) + bytes_of<double>(side, side)) *
                     static_cast<double>(thread_count()),
                 "the l1 graph", lowering({"l1_candidates"}));
  const Neighbors neighbors =
      n_atoms < n - 1 ? nearest_neighbors(context, unit_rows, n_atoms) : Neighbors{};
  const bool store =
      !source.is_sparse() && bytes_of<double>(n, source.cols()) < memory_budget(context) / 4;
  const Matrix<double> stored = store ? materialize<double>(unit_rows) : Matrix<double>();
  const MatrixRows<double> stored_rows(stored);
  const RowSource& rows = store ? static_cast<const RowSource&>(stored_rows) : unit_rows;

  EntryRows entries(n);
  std::atomic<Index> unfinished{0};
  Progress progress(context, "L1-graph", n);
  parallel_each(n, 1, [&](Index row) {
    std::vector<Index> others(n_atoms);
    for (Index k = 0; k < n_atoms; ++k) {
      others[k] = neighbors.rows() > 0 ? neighbors.indices(row, k) : k + (k >= row ? 1 : 0);
    }
    Matrix<double> atoms = materialize<double>(SelectedRows(rows, others));
    std::vector<double> target(source.cols());
    rows.read(row, target);
    Code code;
    if (options.alpha > 0) {
      code = local_lasso(std::move(atoms), target, options);
    } else {
      code.converged = basis_pursuit(atoms, target, options.positive, code.coefficients);
    }
    for (Index k = 0; k < n_atoms; ++k) {
      if (code.coefficients[k] == 0) continue;
      entries[row].push_back({static_cast<std::int32_t>(others[k]), code.coefficients[k]});
    }
    if (!code.converged) ++unfinished;
    progress.advance();
  });
  return {compress(std::move(entries), n), unfinished};
}

// Codes the usual case faster: the lasso over neighbours, from unit rows in float32.
Codes code_over_neighbors(const Context& context, const Matrix<float>& rows,
                          const L1Options& options) {
  const Neighbors neighbors =
      nearest_neighbors(context, MatrixRows<float>(rows), *options.candidates);
  const Index count = neighbors.count();
  require_memory(context, 3 * bytes_of<double>(count, count * thread_count()), "the l1 graph",
                 lowering({"l1_candidates"}));
  EntryRows entries(rows.rows());
  std::atomic<Index> unfinished{0};
  Progress progress(context, "L1-graph", rows.rows());
  parallel_chunks(rows.rows(), 16, [&](Index first, Index length) {
    Matrix<double> gram(count + 1, count + 1);
    for (Index row = first; row < first + length; ++row) {
      std::vector<std::int32_t> chosen(count + 1, static_cast<std::int32_t>(row));
      std::ranges::copy(neighbors.indices.row(row), chosen.begin());
      small_gram(rows, chosen, gram);
      const std::span<const double> correlation = gram.row(count).first(count);
      const double largest =
          std::max(std::ranges::max(correlation), -std::ranges::min(correlation));
      const Lasso lasso(options.alpha * largest, options.positive ? count : 0);
      const auto among = gram.view().row_range(0, count).col_range(0, count);
      std::vector<double> code(count);
      if (!solve_lasso(lasso, among, correlation, code)) ++unfinished;
      for (Index k = 0; k < count; ++k) {
        if (code[k] != 0) entries[row].push_back({chosen[k], code[k]});
      }
    }
    progress.advance(length);
  });
  return {compress(std::move(entries), rows.rows()), unfinished};
}

// Columns of zeros, such as the margins of images, add nothing to any product.
Matrix<float> without_zero_columns(Matrix<float> rows) {
  std::vector<Index> zeros = all_indices(rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    std::erase_if(zeros, [&](Index j) { return rows(i, j) != 0; });
  }
  if (zeros.empty() || std::ssize(zeros) == rows.cols()) return rows;
  const std::vector<Index> kept = without(all_indices(rows.cols()), zeros);
  float* next = rows.data();
  for (Index i = 0; i < rows.rows(); ++i) {
    for (const Index j : kept) *next++ = rows(i, j);
  }
  rows.reshape(rows.rows(), std::ssize(kept));
  return rows;
}

}  // namespace

Codes l1_codes(const Context& context, const RowSource& source, const L1Options& options) {
  if (source.rows() < 2) return {compress(EntryRows(source.rows()), source.rows())};
  const bool local = options.candidates && *options.candidates < source.rows() - 1;
  if (!needs_float64(options, source.rows()) && !options.noise && !source.is_sparse() &&
      bytes_of<float>(source.rows(), source.cols()) < memory_budget(context) / 8) {
    const Matrix<float> rows = without_zero_columns(materialize<float>(Atoms(source, false)));
    return local ? code_over_neighbors(context, rows, options)
                 : global_lasso(context, MatrixRows<float>(rows), options);
  }
  if (local || options.alpha == 0) return code_row_by_row(context, source, options);
  return global_lasso(context, source, options);
}

}  // namespace ulmus
