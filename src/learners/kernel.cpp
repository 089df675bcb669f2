#include <memory>
#include <vector>

#include "core/arrays.hpp"
#include "learners/classifiers.hpp"
#include "learners/elm/elm_learner.hpp"
#include "learners/soft_labels.hpp"

namespace ulmus {
namespace {

class KernelLearner final : public InductiveLearner {
 public:
  KernelLearner(const Matrix<double>& points, const KernelOptions& options)
      : points_(points), options_(options) {}

  Trained fit(const Job& job, const Targets& targets) const override {
    const SoftLabelProblem problem = soft_label_problem(targets);
    const Index n_labels = std::ssize(problem.rows);
    if (n_labels <= options_.max_exact_labels) return {{.networks = {exact_network(job, problem)}}};
    const Index n_centers = std::clamp(n_labels / options_.labels_per_center,
                                       options_.max_exact_labels, options_.max_centers);
    const Options plain{.seed = job.options.seed, .precision = job.options.precision};
    return ElmLearner({points_}, {{Activation::rbf, n_centers}},
                      ElmLearner::Validation::for_choices)
        .fit({job.context, plain, job.summary}, targets);
  }

  Matrix<double> scores(const Job& job, const Targets& targets,
                        const ScoreList& earlier) const override {
    return standardized(InductiveLearner::scores(job, targets, earlier), targets);
  }

 private:
  const RowSource& inputs() const override { return points_; }

  // f(x) = k(x)' A, where (K + ridge I + label_noise W^-1) A = T.
  Network exact_network(const Job& job, const SoftLabelProblem& problem) const {
    const SelectedRows centers(points_, problem.rows);
    Random random(job.options.seed, Stream::neurons);
    HiddenLayer layer = radial_layer(Activation::rbf, centers, centers.rows(), random);
    Matrix<double> kernel = Neurons<double>(layer).apply_all(centers);
    for (Index i = 0; i < centers.rows(); ++i) {
      kernel(i, i) += options_.label_noise / std::max(problem.weights[i], 1e-12);
    }
    return {.layer = std::move(layer),
            .output = solve_with_ridge(std::move(kernel), options_.ridge, problem.targets),
            .output_bias = std::vector(problem.targets.cols(), 0.0),
            .float64 = true};
  }

  MatrixRows<double> points_;
  KernelOptions options_;
};

}  // namespace

std::unique_ptr<Learner> kernel_learner(const Matrix<double>& points,
                                        const KernelOptions& options) {
  return std::make_unique<KernelLearner>(points, options);
}

}  // namespace ulmus
