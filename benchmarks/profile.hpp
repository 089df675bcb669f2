// Where `auto` spends its time on an array. Each stage is a counter of seconds, and another of the
// seconds that its multiplications would take in one large float32 product.
#pragma once

#include <map>
#include <string>

#include "auto/automatic.hpp"
#include "auto/infer.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/views.hpp"
#include "graph/neighbors/approximate_neighbors.hpp"

namespace ulmus {

template <class Work>
double seconds_of(Work work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

inline double seconds_per_multiplication() {
  const Matrix<float> a(3000, 3000, 1);
  Matrix<float> c = product<float>(a, Op::plain, a, Op::plain);
  return seconds_of([&] { gemm<float>(a, Op::plain, a, Op::plain, c); }) / 27e9;
}

inline std::map<std::string, double> profile(const Samples& samples, const Labels& labels) {
  const Context context;
  const Options options;
  const Call call(context, options);
  const Job& job = call.job();
  const Targets targets = targets_of(labels, Task::classify, samples.rows());

  // A stage that cannot run by itself is the difference of two runs.
  InputMap map;
  const double fitting =
      seconds_of([&] { map = fit_automatic_map(job, samples, {}, kept_components); });
  const std::vector<Index> all = all_indices(samples.rows());
  const Stopwatch stopwatch;
  const Workspace workspace(job, samples, map, all, nullptr, targets.n_outputs());
  const double building = stopwatch.seconds();
  const double projecting = seconds_of([&] { const MappedRows rows(samples, map); });
  const Matrix<float> view =
      similarity_view(job, workspace.rows(), workspace.graph().nodes.first_row);
  const MatrixRows<float> leading(leading_columns(view));
  const double searching = seconds_of([&] { approximate_neighbors(context, leading, 30); });
  const double stacking = seconds_of([&] { infer(job, workspace, targets, {"mbo"}); });
  const double inferring = seconds_of([&] { infer(job, workspace, targets); });
  const double whole = seconds_of([&] { fit_automatic(job, workspace, targets, {}); });

  const double unit = seconds_per_multiplication();
  const auto n = static_cast<double>(samples.rows());
  const auto d = static_cast<double>(samples.cols());
  const double cell_rows = 0.7 * (128 + std::sqrt(n) / 4);
  const auto sparse_product =
      static_cast<double>(std::ssize(workspace.graph().weights.values) * targets.n_outputs());
  const double neurons = tuning::distilled_neurons;
  return {{"features", fitting + projecting},
          // The covariance of a sample, and the projection.
          {"features_bare", unit * (16'384 * d * d / 2 + n * d * kept_components)},
          {"neighbors", searching},
          // Each row meets all centres, and the rows of 32 cells.
          {"neighbors_bare", unit * n * (n / cell_rows + 32 * cell_rows) * leading_components},
          {"codes", building - projecting - searching},
          // Two Gram matrices of each row's 30 candidates.
          {"codes_bare", unit * n * 30 * 30 * (kept_components + leading_components)},
          {"learners", stacking},
          // Laplace learning for five folds and for all labels, in 46 steps.
          {"learners_bare", unit * 6 * 46 * sparse_product},
          {"mbo", inferring - stacking},
          // Equal sizes, bisections and free sizes, each in twelve rounds of ten steps.
          {"mbo_bare", unit * 3 * 12 * 10 * sparse_product},
          {"networks", whole - inferring},
          // Two hidden layers and their Gram matrices.
          {"networks_bare",
           unit * 2 * tuning::max_sampled_nodes * neurons * (kept_components + neurons / 2)}};
}

}  // namespace ulmus
