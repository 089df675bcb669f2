#include "learners/elm/normal_equations.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/elm/centered_neurons.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile_products.hpp"

namespace ulmus {
namespace {

double largest_diagonal(const Matrix<double>& gram) {
  double largest = 0;
  for (Index i = 0; i < gram.rows(); ++i) largest = std::max(largest, gram(i, i));
  return largest;
}

// Errors of relative size epsilon in each entry form a random matrix with about this norm.
double summing_error(const Matrix<double>& gram) {
  return 2 * std::numeric_limits<double>::epsilon() * std::sqrt(trace(gram)) *
         std::sqrt(largest_diagonal(gram));
}

// With G = H - 1 mean', from G'WG and G'W[T 1] to the sums of H itself.
template <class T>
NormalEquations uncentered(Matrix<double> gram, const Matrix<double>& cross,
                           const CenteredNeurons<T>& centered,
                           const std::vector<double>& target_sums) {
  const std::span<const T> mean = centered.mean();
  const double noise =
      std::is_same_v<T, float> ? QuantizedVectors::relative_noise + centered.noise() : 0;
  const Index m = cross.cols() - 1;
  const double weight = target_sums[m];
  NormalEquations sums{.cross = Matrix<double>(gram.rows(), m),
                       .rounding_error = summing_error(gram) + noise * largest_diagonal(gram)};
  std::vector<double> centered_sum;
  for (Index i = 0; i < gram.rows(); ++i) {
    centered_sum.push_back(cross(i, m));
    sums.hidden_sum.push_back(cross(i, m) + weight * mean[i]);
    for (Index j = 0; j <= i; ++j) {
      gram(i, j) += mean[i] * centered_sum[j] + sums.hidden_sum[i] * mean[j];
    }
    for (Index j = 0; j < m; ++j) sums.cross(i, j) = cross(i, j) + mean[i] * target_sums[j];
  }
  sums.rounding_error += summing_error(gram);
  sums.gram = std::move(gram);
  return sums;
}

template <class T>
NormalEquations accumulate_in(const Context& context, const RidgeProblem& problem) {
  const Index n = problem.inputs.rows();
  const Index h = problem.layer.size();
  const Index m = problem.targets.cols();
  const Index tile = std::min(n, tile_rows(m, max_tile_rows));
  const CenteredNeurons<T> centered(problem.layer, problem.inputs);

  TileProducts products(h, m + 1);
  std::vector<double> target_sums(m + 1);
  Matrix<T> hidden(tile, h);
  Matrix<T> targets(tile, m + 1);  // The last column is all ones, to sum H.
  // Weights are divided by the largest, to keep their roots within float32's range.
  const double unit = problem.weights.empty() ? 1 : std::ranges::max(problem.weights);
  const auto root_weight = [&](Index row) {
    return static_cast<T>(std::sqrt(weight_of(problem.weights, row) / unit));
  };

  Progress progress(context, "Hidden layer", n);
  serial_chunks(n, tile, [&](Index first, Index count) {
    parallel_chunks(count, 128, [&](Index begin, Index length) {
      centered.apply(first + begin, hidden.view().row_range(begin, length));
      for (Index i = begin; i < begin + length; ++i) {
        const T root = root_weight(first + i);
        if (root != 1) std::ranges::for_each(hidden.row(i), [root](T& value) { value *= root; });
        read_row(problem.targets, first + i, targets.row(i).first(m));
        targets(i, m) = 1;
        for (T& target : targets.row(i)) target *= root;
      }
    });
    products.add(hidden.view().row_range(0, count), targets.view().row_range(0, count));
    for (Index i = 0; i < count; ++i) {
      const double root = targets(i, m);
      for (Index j = 0; j <= m; ++j) target_sums[j] += root * targets(i, j);
    }
    progress.advance(count);
  });
  for (const std::span<double> sums :
       {products.gram.flat(), products.cross.flat(), std::span(target_sums)}) {
    if (unit != 1) scale_by(unit, sums);
  }
  return uncentered(std::move(products.gram), products.cross, centered, target_sums);
}

}  // namespace

void add_sums(double sign, const NormalEquations& part, NormalEquations& total) {
  total.gram.reshape(part.gram.rows(), part.gram.cols());
  total.cross.reshape(part.cross.rows(), part.cross.cols());
  total.hidden_sum.resize(part.hidden_sum.size());
  axpy<double>(sign, part.gram.flat(), total.gram.flat());
  axpy<double>(sign, part.cross.flat(), total.cross.flat());
  axpy<double>(sign, part.hidden_sum, total.hidden_sum);
  total.rounding_error += sign * part.rounding_error;
}

NormalEquations accumulate(const Context& context, const RidgeProblem& problem, bool float64) {
  if (problem.whole_sums) return problem.whole_sums(float64);
  return float64 ? accumulate_in<double>(context, problem) : accumulate_in<float>(context, problem);
}

}  // namespace ulmus
