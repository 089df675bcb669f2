#include "auto/sinkhorn.hpp"

#include <cmath>
#include <vector>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

std::vector<double> shift_to_shares(Matrix<double>& scores, const RowGroups& nodes,
                                    std::span<const double> shares) {
  constexpr double beta = tuning::sinkhorn_inverse_temperature;
  // Evenly spaced nodes stand for all; more would hardly change the amounts.
  const Index spacing = scores.rows() / tuning::enough_nodes + 1;
  std::vector<Index> sample;
  for (Index node = 0; node < scores.rows(); node += spacing) sample.push_back(node);
  Matrix<double> kernel = take(scores, sample);
  softmax_rows(beta, kernel);
  for (double& value : kernel.flat()) value += 1e-30;  // No column may sum to 0.
  std::vector<double> masses(scores.rows());
  for (const Index node : nodes.group_of)
    masses[node] += ratio(spacing, std::ssize(nodes.group_of));
  masses = take(masses, sample);

  // diag(u) K diag(v) is to have the row sums `masses` and the column sums `shares`.
  std::vector<double> u(kernel.rows());
  std::vector<double> v(shares.size(), 1);
  std::vector<double> column_sums(shares.size());
  for (int iteration = 0; iteration < tuning::sinkhorn_iterations; ++iteration) {
    gemv(kernel, Op::plain, v, u);
    for (Index i = 0; i < kernel.rows(); ++i) u[i] = masses[i] / u[i];
    gemv(kernel, Op::transpose, u, column_sums);
    for (std::size_t k = 0; k < shares.size(); ++k) v[k] = shares[k] / column_sums[k];
  }
  for (double& factor : v) factor = std::log(factor) / beta;
  for (Index i = 0; i < scores.rows(); ++i) axpy<double>(1, v, scores.row(i));
  return v;
}

}  // namespace ulmus
