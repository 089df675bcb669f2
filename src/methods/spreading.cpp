#include "methods/spreading.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "methods/label_graph.hpp"
#include "methods/supervised.hpp"
#include "methods/targets.hpp"

namespace ulmus {
namespace {

struct Recovery {
  PropagationOptions options;
  double accuracy = 0;
  double sharpness = usual_graph_sharpness;
};

// Hides each fold of the labels in turn, and sees how well the others recover it.
Recovery try_spreading(const Job& job, const LabelGraph& graph, const PropagationOptions& options) {
  std::vector<Index> tested;
  Matrix<double> held_out(graph.seeds.rows(), graph.seeds.cols());
  const auto folds = inner_folds(graph.given, job.options.seed);
  Progress progress(job.context, "Checking the labels", std::ssize(folds));
  for (const std::vector<Index>& fold : folds) {
    const Matrix<double> scores = spread(job, graph, without_seeds(graph.seeds, fold), options);
    put_rows(take(scores, fold), fold, held_out);
    tested.insert(tested.end(), fold.begin(), fold.end());
    progress.advance();
  }
  const Index n_right = std::ranges::count_if(
      tested, [&](Index node) { return argmax(held_out.row(node)) == graph.given.indices[node]; });
  return {options, ratio(n_right, std::ssize(tested)),
          fit_inverse_temperature(take(held_out, tested), one_hot(graph.given, tested),
                                  usual_graph_sharpness)};
}

Recovery best_trial(const Job& job, const LabelGraph& graph) {
  std::optional<Recovery> best;
  double chosen = 0;
  for (const double smoothness : job.options.smoothness) {
    // The default smoothness, 0.1, gives the default weight, 1/3.
    const PropagationOptions options{.label_weight = 1 / (30 * std::max(smoothness, 1e-8))};
    const Recovery trial = try_spreading(job, graph, options);
    if (best && trial.accuracy <= best->accuracy) continue;
    best = trial;
    chosen = smoothness;
  }
  if (job.options.smoothness.size() > 1) job.note("Chose --smoothness {}.", chosen);
  return *best;
}

}  // namespace

Outcome fit_by_spreading(const Job& job, LayerShape shape, const MappedRows& rows,
                         const Labels& labels, const SparseMatrix* graph) {
  const LabelGraph nodes = make_label_graph(job, rows, labels, graph);
  const Recovery trial = best_trial(job, nodes);
  Matrix<double> probabilities = spread(job, nodes, nodes.seeds, trial.options);
  const std::vector<Index> unreached = unreached_nodes(job, nodes, probabilities);
  Labels classes = winners(probabilities, labels);
  softmax_rows(trial.sharpness, probabilities);
  // Where the graph says nothing, as among rows that are all equal, the labels stand.
  for (const Index node : labeled_rows(nodes.given)) {
    if (!classes.is_labeled(node)) classes.indices[node] = nodes.given.indices[node];
  }

  const SelectedRows inputs(rows.inputs(), nodes.groups.first_row);
  Predictor predictor = fit_supervised(job, {shape}, inputs, classes, &probabilities).predictor;
  // Rows that no label reaches take the network's guess, held close to uniform.
  Matrix<double> guesses =
      combined_outputs(job.context, predictor, SelectedRows(inputs, unreached));
  softmax_rows(0.1, guesses);
  put_rows(guesses, unreached, probabilities);
  return {std::move(predictor), take(probabilities, nodes.groups.group_of)};
}

}  // namespace ulmus
