#include "network/normal_equations.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Enough rows to keep the BLAS busy, and few enough for float32 sums.
constexpr Index most_tile_rows = 2048;
constexpr Index tiles_per_sum = 2;

template <class T>
void add_lower(const Matrix<T>& part, Matrix<double>& total) {
  parallel_chunks(total.rows(), 128, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index j = 0; j <= i; ++j) total(i, j) += part(i, j);
    }
  });
}

template <class T>
std::vector<T> mean_output(const Neurons<T>& neurons, const RowSource& inputs) {
  const SelectedRows sample(inputs, Random(0, Stream::probes).sample(inputs.rows(), 256));
  const Matrix<T> hidden = neurons.apply_all(sample);
  const std::vector<double> mean = mean_row(MatrixRows<T>(hidden));
  return {mean.begin(), mean.end()};
}

// Errors of relative size epsilon in each entry form a random matrix with about this norm.
double rounding_error(const Matrix<double>& gram, double epsilon) {
  double trace = 0;
  double largest = 0;
  for (Index i = 0; i < gram.rows(); ++i) {
    trace += gram(i, i);
    largest = std::max(largest, gram(i, i));
  }
  return 2 * epsilon * std::sqrt(trace) * std::sqrt(largest);
}

// With G = H - 1 mean', from G'WG and G'W[T 1] to the sums of H itself.
template <class T>
NormalEquations uncentered(Matrix<double> gram, const Matrix<double>& cross,
                           const std::vector<T>& mean, const std::vector<double>& target_sums) {
  const Index m = cross.cols() - 1;
  const double weight = target_sums[m];
  NormalEquations sums{.cross = Matrix<double>(gram.rows(), m),
                       .rounding_error = rounding_error(gram, std::numeric_limits<T>::epsilon())};
  std::vector<double> centered_sum;
  for (Index i = 0; i < gram.rows(); ++i) {
    centered_sum.push_back(cross(i, m));
    sums.hidden_sum.push_back(cross(i, m) + weight * mean[i]);
    for (Index j = 0; j <= i; ++j) {
      gram(i, j) += mean[i] * centered_sum[j] + sums.hidden_sum[i] * mean[j];
    }
    for (Index j = 0; j < m; ++j) sums.cross(i, j) = cross(i, j) + mean[i] * target_sums[j];
  }
  sums.rounding_error += rounding_error(gram, std::numeric_limits<double>::epsilon());
  sums.gram = std::move(gram);
  return sums;
}

template <class T>
NormalEquations accumulate_in(const Context& context, const RidgeProblem& problem) {
  const Index n = problem.inputs.rows();
  const Index h = problem.layer.size();
  const Index m = problem.targets.cols();
  const Index tile = std::min(n, tile_rows(m, most_tile_rows));
  const Neurons<T> neurons(problem.layer);
  const std::vector<T> mean = mean_output(neurons, problem.inputs);

  Matrix<double> gram(h, h);
  Matrix<double> cross(h, m + 1);
  std::vector<double> target_sums(m + 1);
  Matrix<T> hidden(tile, h);
  Matrix<T> targets(tile, m + 1);  // The last column is all ones, to sum H.
  Matrix<T> tile_gram(h, h);
  Matrix<T> tile_cross(h, m + 1);
  // Weights are divided by the largest, to keep their roots within float32's range.
  const double unit = problem.weights.empty() ? 1 : std::ranges::max(problem.weights);
  const auto root_weight = [&](Index row) {
    return static_cast<T>(std::sqrt(weight_of(problem.weights, row) / unit));
  };

  Progress progress(context, "Hidden layer", n);
  serial_chunks(n, tile, [&](Index first, Index count) {
    const Index share = std::max<Index>(64, (count + thread_count() - 1) / thread_count());
    parallel_chunks(count, share, [&](Index begin, Index length) {
      neurons.apply(problem.inputs, first + begin, hidden.view().row_range(begin, length));
      for (Index i = begin; i < begin + length; ++i) {
        const T root = root_weight(first + i);
        for (Index j = 0; j < h; ++j) hidden(i, j) = (hidden(i, j) - mean[j]) * root;
        read_row(problem.targets, first + i, targets.row(i).first(m));
        targets(i, m) = 1;
        for (T& target : targets.row(i)) target *= root;
      }
    });
    const auto used = [count](const Matrix<T>& matrix) {
      return matrix.view().row_range(0, count);
    };
    const Index turn = first / tile % tiles_per_sum;
    syrk<T>(used(hidden), Op::transpose, tile_gram, turn == 0 ? 0 : 1);
    if (turn == tiles_per_sum - 1 || first + count == n) add_lower(tile_gram, gram);
    gemm<T>(used(hidden), Op::transpose, used(targets), Op::plain, tile_cross);
    for (Index k = 0; k < h * (m + 1); ++k) cross.data()[k] += tile_cross.data()[k];
    for (Index i = 0; i < count; ++i) {
      const double root = targets(i, m);
      for (Index j = 0; j <= m; ++j) target_sums[j] += root * targets(i, j);
    }
    progress.advance(count);
  });
  for (const std::span<double> sums : {gram.flat(), cross.flat(), std::span(target_sums)}) {
    if (unit != 1) std::ranges::for_each(sums, [unit](double& value) { value *= unit; });
  }
  return uncentered(std::move(gram), cross, mean, target_sums);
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
