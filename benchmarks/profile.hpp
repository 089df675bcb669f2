// Where `auto` spends its time on an array. Each stage is a counter of seconds, and another of the
// seconds that its multiplications would take in one large float32 product.
#pragma once

#include <map>
#include <string>

#include "auto/distill.hpp"
#include "auto/infer.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/views.hpp"
#include "fit/recipes.hpp"
#include "graph/neighbors/neighbors.hpp"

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
  const NamedLabels named{targets_of(labels, Task::classify, samples.rows())};
  const Targets& targets = named.targets;

  // A stage that cannot run by itself is the difference of two runs.
  const Stopwatch stopwatch;
  const Workspace workspace(job, samples, named, usual_inputs);
  const double features = stopwatch.seconds();
  const NodeGraph& graph = workspace.graph(job, targets.n_outputs());
  const double building = stopwatch.seconds() - features;
  const MappedRows& rows = workspace.rows();
  const Matrix<float> view = similarity_view(job, rows, graph.nodes.first_row);
  const MatrixRows<float> leading(leading_columns(view));
  const double searching = seconds_of([&] { approximate_neighbors(context, leading, 30); });
  const Recipe recipe = transductive_recipe(rows.map());
  Recipe unrefined = recipe;
  unrefined.refiner.runs_mbo = false;
  const double stacking = seconds_of([&] { infer(job, unrefined, rows, graph, named); });
  const double inferring = seconds_of([&] { infer(job, recipe, rows, graph, named); });
  const double whole = seconds_of([&] { infer_and_distill(job, recipe, workspace, named); });

  const double unit = seconds_per_multiplication();
  const auto n = static_cast<double>(samples.rows());
  const auto d = static_cast<double>(samples.cols());
  const double cell_rows = 0.7 * (128 + std::sqrt(n) / 4);
  const auto sparse_product =
      static_cast<double>(std::ssize(graph.weights.values) * targets.n_outputs());
  const auto neurons = static_cast<double>(recipe.elm.shapes[0].n_hidden);
  return {{"features", features},
          // The covariance of a sample, and the projection.
          {"features_bare", unit * (16'384 * d * d / 2 + n * d * kept_components)},
          {"neighbors", searching},
          // Each row meets all centres, and the rows of 32 cells.
          {"neighbors_bare", unit * n * (n / cell_rows + 32 * cell_rows) * leading_components},
          {"codes", building - searching},
          // The Gram matrix of each row's 30 candidates.
          {"codes_bare", unit * n * 30 * 30 * kept_components},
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
