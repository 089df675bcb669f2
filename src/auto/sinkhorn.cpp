#include "auto/sinkhorn.hpp"

#include <cmath>
#include <vector>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

std::vector<double> shift_to_shares(Matrix<double>& scores, const Shortlist& shortlist,
                                    const Nodes& nodes, std::span<const double> shares) {
  constexpr double beta = tuning::sinkhorn_inverse_temperature;
  constexpr double min_entry = 1e-30;  // No class may sum to 0.
  // Evenly spaced nodes stand for all; more would hardly change the amounts.
  const Index spacing = scores.rows() / tuning::max_sampled_nodes + 1;
  std::vector<Index> sample;
  for (Index node = 0; node < scores.rows(); node += spacing) sample.push_back(node);
  Matrix<double> kernel = take(scores, sample);
  softmax_rows(beta, kernel);
  for (double& value : kernel.flat()) value += min_entry;
  std::vector<double> masses(scores.rows());
  for (const Index node : nodes.node_of) masses[node] += ratio(spacing, std::ssize(nodes.node_of));
  masses = take(masses, sample);

  // diag(u) K diag(v) is to have the row sums `masses` and the column sums `shares`.
  std::vector<double> v(shares.size(), 1);
  // A fixed number of parts keeps the thread count out of the sums.
  const Index chunk = std::max<Index>(divided_up(kernel.rows(), 8), 1024);
  for (int iteration = 0; iteration < tuning::sinkhorn_iterations; ++iteration) {
    std::vector<std::vector<double>> parts(divided_up(kernel.rows(), chunk));
    parallel_chunks(kernel.rows(), chunk, [&](Index first, Index count) {
      std::vector<double> part(shares.size());
      for (Index i = first; i < first + count; ++i) {
        double total = 0;
        shortlist.for_each(sample[i],
                           [&](Index place, Index k) { total += kernel(i, place) * v[k]; });
        const double u = masses[i] / total;
        shortlist.for_each(sample[i],
                           [&](Index place, Index k) { part[k] += u * kernel(i, place); });
      }
      parts[first / chunk] = std::move(part);
    });
    std::ranges::fill(v, min_entry);
    for (const std::vector<double>& part : parts) axpy<double>(1, part, v);
    for (std::size_t k = 0; k < shares.size(); ++k) v[k] = shares[k] / v[k];
  }
  for (double& factor : v) factor = std::log(factor) / beta;
  parallel_rows(scores.rows(), scores.cols(), [&](Index node) {
    shortlist.for_each(node, [&](Index place, Index k) { scores(node, place) += v[k]; });
  });
  return v;
}

}  // namespace ulmus
