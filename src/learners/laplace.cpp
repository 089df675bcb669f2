#include "learners/laplace.hpp"

#include <cmath>
#include <memory>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

class LaplaceLearner final : public Learner {
 public:
  LaplaceLearner(const NodeGraph& graph, std::vector<Index> nodes,
                 const PropagationOptions& options)
      : graph_(graph), nodes_(std::move(nodes)), options_(options) {}

  Matrix<double> scores(const Job& job, const Targets& targets,
                        const ScoreList& /*earlier*/) const override {
    const auto solve = [&](const Matrix<double>& seeds) {
      Matrix<double> scores =
          propagate(job.context, graph_.weights, seeds, options_, job.options.precision);
      compress_lengths(scores);
      return scores;
    };
    if (std::ssize(nodes_) == graph_.weights.rows()) return solve(targets.classes().soft);
    Matrix<double> seeds(graph_.weights.rows(), targets.n_outputs());
    put_rows(targets.classes().soft, nodes_, seeds);
    return take(solve(seeds), nodes_);
  }

 private:
  const NodeGraph& graph_;
  std::vector<Index> nodes_;
  PropagationOptions options_;
};

}  // namespace

void compress_lengths(Matrix<double>& scores) {
  // A row loses half its squared length only at a fifth of the median.
  constexpr double k = 0.3;
  // However far the labels are, the direction of a row still tells its class.
  constexpr double min_length = 0.6;
  std::vector<double> sizes(scores.rows());
  parallel_rows(scores.rows(), scores.cols(),
                [&](Index i) { sizes[i] = squared_norm<double>(scores.row(i)); });
  const double median = positive_median(sizes);
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) {
    const double length = std::sqrt((1 + k) * sizes[i] / (sizes[i] + k * median));
    normalize(scores.row(i));
    scale_by(std::max(length, min_length), scores.row(i));
  });
}

std::unique_ptr<Learner> laplace_learner(const NodeGraph& graph, std::vector<Index> nodes,
                                         const PropagationOptions& options) {
  return std::make_unique<LaplaceLearner>(graph, std::move(nodes), options);
}

std::vector<Index> unreached_nodes(const Job& job, const Targets& targets,
                                   const Matrix<double>& scores) {
  std::vector<Index> nodes = unlabeled_rows(targets);
  std::erase_if(nodes, [&](Index node) { return squared_norm<double>(scores.row(node)) > 0; });
  if (!nodes.empty()) {
    job.warn(
        "no label reaches {} through the graph, so their classes are guesses; label one of them",
        counted(std::ssize(nodes), "distinct row"));
  }
  return nodes;
}

}  // namespace ulmus
