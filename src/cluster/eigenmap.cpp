#include "cluster/eigenmap.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "graph/propagation/laplacian.hpp"
#include "learners/elm/layer_shape.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/sparse_products.hpp"

namespace ulmus {
namespace {

constexpr Index coordinates_per_cluster = 3;
// Of the mean diagonal of H'DH. A larger ridge blurs clusters that are thin or curved.
constexpr double eigenmap_ridge = 1e-5;

// The lower triangle of H'AH for a symmetric A, by strips that keep A's product in the cache.
Matrix<double> quadratic_form(const Context& context, const SparseMatrix& a,
                              const Matrix<double>& hidden) {
  const Index width = hidden.cols();
  Matrix<double> form(width, width);
  Progress progress(context, "Clustering", width);
  serial_chunks(width, 64, [&](Index first, Index count) {
    Matrix<double> strip(hidden.rows(), count);
    add_sparse_product(a, converted<double>(hidden.view().col_range(first, count)), strip);
    gemm<double>(hidden.view().col_range(first, width - first), Op::transpose, strip, Op::plain,
                 form.view().row_range(first, width - first).col_range(first, count));
    progress.advance(count);
  });
  return form;
}

SparseMatrix diagonal_matrix(const std::vector<double>& values) {
  const Index n = std::ssize(values);
  return {n, all_indices(n + 1), all_indices<std::int32_t>(n), values};
}

}  // namespace

std::vector<double> Eigenmap::diffusion_weights(Index count) const {
  const Index n_found = std::ssize(eigenvalues);
  const double time = 1 / eigenvalues[std::min(count, n_found) - 1];
  return transformed(
      std::span(eigenvalues).first(std::min(coordinates_per_cluster * count, n_found)),
      [&](double eigenvalue) { return std::exp(-eigenvalue * time); });
}

Eigenmap fit_eigenmap(const Job& job, const RowSource& nodes, const SparseMatrix& weights,
                      Index max_count) {
  const Index n_hidden =
      std::min(job.options.n_hidden.value_or(usual_layer.n_hidden), nodes.rows());
  require_memory(job.context, bytes_of<double>(nodes.rows() + 4 * n_hidden, n_hidden), "clustering",
                 {phrase("use a smaller {}", option("n_hidden"))});
  Random random(job.options.seed, Stream::neurons);
  // These neurons are as narrow as the gaps between their centres. Wider ones could not part two
  // clusters that wind about each other.
  Eigenmap map{.network = {radial_layer(Activation::normalized_rbf, nodes, n_hidden, random)}};
  Matrix<double> hidden = Neurons<double>(map.network.layer).apply_all(nodes);
  const std::vector<double> degree = degrees(weights);
  std::vector<double> mean(n_hidden);
  gemv(hidden, Op::transpose, degree, mean, 1 / sum(degree));
  parallel_rows(hidden.rows(), n_hidden, [&](Index i) { axpy<double>(-1, mean, hidden.row(i)); });

  Matrix<double> spread = quadratic_form(job.context, diagonal_matrix(degree), hidden);
  const double ridge = eigenmap_ridge * trace(spread) / static_cast<double>(n_hidden) + 1e-30;
  const std::optional<Cholesky> roughness =
      Cholesky::factor(quadratic_form(job.context, laplacian(weights), hidden), ridge);
  if (!roughness) fail("the graph's Laplacian is not positive semidefinite");
  Eigenpairs inverse = roughness->largest_eigenpairs(
      std::move(spread), std::min(coordinates_per_cluster * max_count, n_hidden));
  for (Index j = 0; j < inverse.vectors.rows(); ++j) {
    // No eigenvalue of a normalised Laplacian exceeds 2. Beyond that, H all but lacks the
    // direction, and scaling it up would give noise.
    map.eigenvalues.push_back(1 / std::max(inverse.values[j], 0.5));
    scale_by(std::sqrt(map.eigenvalues[j]), inverse.vectors.row(j));
  }
  map.network.output = transposed<double>(inverse.vectors.view());
  map.network.output_bias.resize(map.eigenvalues.size());
  gemv(inverse.vectors, Op::plain, mean, map.network.output_bias, -1);
  map.network.float64 = true;
  map.points = product<double>(hidden, Op::plain, map.network.output, Op::plain);
  return map;
}

}  // namespace ulmus
