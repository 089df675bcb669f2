#include <cmath>

#include "core/arrays.hpp"
#include "learners/elm/elm.hpp"
#include "linalg/tile.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// Between two rows: twice their mean squared distance from their mean.
double mean_squared_distance(const RowSource& rows) {
  const double total = sum(squared_distances(rows, mean_row(rows)));
  return total > 0 ? 2 * total / static_cast<double>(rows.rows()) : 1;
}

TrainedNetwork exact_fit(const Job& job, const Examples& examples, double gamma) {
  return fit_output(job, gaussian_layer(examples.inputs.rows, gamma), examples, job.options.C,
                    RidgeForm::kernel);
}

// A line search over log2(gamma), by exact fits to a sample of the rows.
double best_gamma(const Job& job, const Examples& all, Index n_rows, Random& random) {
  constexpr int max_steps = 8;
  constexpr double min_gain = 0.003;
  const std::vector<Index> rows = random.sample(all.inputs.rows.rows(), n_rows);
  const SelectedRows inputs(all.inputs.rows, rows);
  const Targets targets = take(all.targets, rows);
  const Examples sample{{inputs}, targets, testable_rows(targets)};
  const double first = 2 / mean_squared_distance(inputs);
  double gamma = first;
  double best_loss = exact_fit(job, sample, gamma).loss;
  for (const double factor : {2.0, 0.5}) {
    for (int step = 0; step < max_steps; ++step) {
      const double loss = exact_fit(job, sample, gamma * factor).loss;
      if (!(loss < (1 - min_gain) * best_loss)) break;
      gamma *= factor;
      best_loss = loss;
    }
    if (gamma != first) break;
  }
  job.detail("The kernel's width is {:.4g}.", std::sqrt(0.5 / gamma));
  return gamma;
}

}  // namespace

TrainedNetwork gaussian_network(const Job& job, const NetworkProblem& problem) {
  const auto& [shape, examples, all_inputs, all_weights, random] = problem;
  constexpr Index max_searched_rows = 1000;
  const RowSource& rows = examples.inputs.rows;
  const Index n_centers = std::min(shape.n_hidden, rows.rows());
  require_ridge_memory(job.context, examples.inputs.whole_rows(), rows.cols(), n_centers,
                       examples.targets.n_outputs());
  // Fewer centres need a wider kernel, so the search has no more.
  const std::optional<double> width = job.options.kernel_width;
  const double gamma =
      width ? 0.5 / square(*width)
            : best_gamma(job, examples, std::min(n_centers, max_searched_rows), random);
  if (examples.inputs.whole == nullptr && n_centers == rows.rows())
    return exact_fit(job, examples, gamma);
  const SelectedRows centers(rows, random.sample(rows.rows(), n_centers));
  return fit_output(job, gaussian_layer(centers, gamma), examples, job.options.C);
}

}  // namespace ulmus
