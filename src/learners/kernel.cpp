#include <vector>

#include "learners/elm/elm.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"

namespace ulmus {
namespace {

// f(x) = k(x)' A, where (K + ridge I + label_noise W^-1) A = T. That is the kernel form of the
// ridge solver, with C = 1 and the inverses of those ridges for weights.
Network exact_network(const Job& job, const RowSource& points, LabeledShares labeled,
                      const KernelOptions& options) {
  const SelectedRows centers(points, labeled.rows);
  Random random(job.options.seed, Stream::neurons);
  Network network{.layer = radial_layer(Activation::rbf, centers, centers.rows(), random),
                  .output_bias = std::vector<double>(labeled.targets.cols())};
  for (double& weight : labeled.weights)
    weight = 1 / (options.ridge + options.label_noise / std::max(weight, 1e-12));
  const MatrixRows<double> targets(labeled.targets);
  RidgeSolver solver(job.context, {network.layer, centers, targets, labeled.weights}, true, {},
                     RidgeForm::kernel);
  network.output = solver.solve(1).output;
  // The ridge keeps the weights small, so their sums lose little in float32.
  network.float64 =
      starts_in_float64(job, {points}, network.layer) || cancels_in_float(network.layer);
  return network;
}

}  // namespace

Matrix<double> kernel_scores(const Job& job, const Problem& problem, const KernelOptions& options) {
  const MatrixRows<double> points(problem.rows.points);
  LabeledShares labeled = labeled_shares(problem.targets);
  const Index n_labels = std::ssize(labeled.rows);
  if (n_labels <= options.max_exact_labels) {
    const Network network = exact_network(job, points, std::move(labeled), options);
    return standardized(network_outputs(job.context, network, points), problem.targets);
  }
  const Index n_centers = std::clamp(n_labels / options.labels_per_center, options.max_exact_labels,
                                     options.max_centers);
  const Options plain{.seed = job.options.seed, .precision = job.options.precision};
  const Elm elm{.shapes = {{Activation::rbf, n_centers}}, .is_assessed = false};
  const Predictor predictor =
      fit_elm({job.context, plain, job.summary}, elm, {points}, {problem.targets.kind}).predictor;
  return standardized(predictor_outputs(job.context, predictor, points), problem.targets);
}

}  // namespace ulmus
