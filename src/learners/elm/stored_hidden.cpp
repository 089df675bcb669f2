#include "learners/elm/stored_hidden.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/elm/centered_neurons.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

StoredHidden::StoredHidden(const Context& context, const RidgeProblem& problem)
    : weights_(problem.weights), rows_(problem.inputs.rows(), problem.layer.size()) {
  const CenteredNeurons<float> neurons(problem.layer, problem.inputs);
  mean_.assign(neurons.mean().begin(), neurons.mean().end());
  std::vector<double> noise(rows_.rows());
  Progress progress(context, "Hidden layer", rows_.rows());
  parallel_chunks(rows_.rows(), 1024, [&](Index start, Index length) {
    Matrix<float> tile(128, rows_.cols());
    serial_chunks(length, tile.rows(), [&](Index offset, Index count) {
      neurons.apply(start + offset, tile.view().row_range(0, count));
      for (Index i = 0, row = start + offset; i < count; ++i, ++row) {
        rows_.set(row, tile.row(i));
        const double variance = squared_norm<float>(tile.row(i)) * ratio(1, rows_.cols());
        noise[row] =
            weight_of(weights_, row) * (square(rows_.unit(row)) / 6 + neurons.noise() * variance);
      }
    });
    progress.advance(length);
  });
  rounding_error_ = sum(noise);
  cross_ = combine(problem.targets.cols(), [&](const ChosenRows& rows, Out<double> factors) {
    Matrix<double> targets(factors.cols(), factors.rows());
    read_rows(problem.targets, rows.rows[0], targets.view());
    copy_into(transposed<double>(targets.view()).view(), factors);
  });
}

Matrix<double> StoredHidden::times_gram(Matrix<double>& vectors) const {
  const QuantizedRows quantized(converted<float>(vectors.view()));
  const auto all = all_indices<std::int32_t>(vectors.rows());
  std::vector<double> offsets;
  for (const std::int32_t k : all) {
    quantized.get(k, vectors.row(k));
    offsets.push_back(dot<double>(vectors.row(k), mean_));
  }
  return combine(vectors.rows(), [&](const ChosenRows& rows, Out<double> factors) {
    multiply({quantized, all}, rows, factors);
    for (const std::int32_t k : all) {
      for (double& factor : factors.row(k)) factor += offsets[k];
    }
  });
}

Matrix<double> StoredHidden::combine(Index n_outputs, const Factors& factors) const {
  constexpr Index block = 24;
  // Weights are divided by the largest, to keep the sums within float32's range.
  const double unit = weights_.empty() ? 1 : std::ranges::max(weights_);
  // Sums in float32 stay short, and are added in a fixed order.
  constexpr Index chunk = 64 * block;
  const Index n_parts = std::min(4 * thread_count(), divided_up(rows_.rows(), chunk));
  const Index part_rows = divided_up(rows_.rows(), n_parts);
  std::vector<Matrix<double>> parts(n_parts, Matrix<double>(n_outputs, rows_.cols()));
  parallel_chunks(rows_.rows(), part_rows, [&](Index part_start, Index part_length) {
    Matrix<double>& part = parts[part_start / part_rows];
    Matrix<double> block_factors(n_outputs, block);
    serial_chunks(part_length, chunk, [&](Index start, Index length) {
      Matrix<float> sums(n_outputs, rows_.padded_cols());
      std::vector<double> totals(n_outputs);
      serial_chunks(length, block, [&](Index first, Index count) {
        std::vector<std::int32_t> chosen(count);
        std::iota(chosen.begin(), chosen.end(), part_start + start + first);
        const Out<double> u = block_factors.view().col_range(0, count);
        factors({rows_, chosen}, u);
        for (Index k = 0; k < n_outputs; ++k) {
          for (Index i = 0; i < count; ++i) u(k, i) *= weight_of(weights_, chosen[i]) / unit;
          totals[k] += sum(u.row(k));
        }
        add_combinations(u, {rows_, chosen}, sums);
      });
      for (Index k = 0; k < n_outputs; ++k) {
        for (Index j = 0; j < part.cols(); ++j) part(k, j) += sums(k, j) + totals[k] * mean_[j];
      }
    });
  });
  Matrix<double> total(n_outputs, rows_.cols());
  for (const Matrix<double>& part : parts) axpy<double>(unit, part.flat(), total.flat());
  return total;
}

}  // namespace ulmus
