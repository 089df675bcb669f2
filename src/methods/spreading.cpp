#include "methods/spreading.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "graph/laplacian.hpp"
#include "graph/propagation.hpp"
#include "linalg/kernels.hpp"
#include "methods/graphs.hpp"
#include "methods/supervised.hpp"
#include "methods/targets.hpp"

namespace ulmus {
namespace {

// For rows of length 1, where no label can be held out to fit a better one.
constexpr double usual_graph_sharpness = 4;

// How much label of each class a group of identical rows has: its labels' average, times their
// weight relative to the mean label's.
Matrix<double> seed_matrix(const Labels& labels, const RowGroups& groups) {
  const std::vector<Index> labeled = labeled_rows(labels);
  std::vector<double> n_labels(groups.first_row.size());
  for (const Index row : labeled) ++n_labels[groups.group_of[row]];
  const double mean_weight = sum(class_sizes(labels)) / static_cast<double>(labeled.size());
  Matrix<double> seeds(std::ssize(n_labels), n_outputs(labels));
  for (const Index row : labeled) {
    const Index group = groups.group_of[row];
    seeds(group, labels.indices[row]) +=
        weight_of(labels.weights, row) / mean_weight / n_labels[group];
  }
  return seeds;
}

// Each group's heaviest class.
Labels winners(const Matrix<double>& scores, const Labels& like) {
  Labels labels{like.classes, most_probable(scores)};
  for (Index i = 0; i < scores.rows(); ++i) {
    if (squared_norm<double>(scores.row(i)) == 0) labels.indices[i] = unlabeled;
  }
  return labels;
}

// Class scores in rows of length 1: their size only tells the distance to the nearest label.
Matrix<double> spread(const Job& job, const SparseMatrix& adjacency, const Matrix<double>& seeds,
                      const PropagationOptions& options) {
  IterativeSolution solution = propagate(job.context, adjacency, seeds, options);
  if (!solution.converged) {
    job.summary.converged = false;
    job.warn("spreading the labels stopped at its iteration limit");
  }
  for (Index i = 0; i < solution.x.rows(); ++i) normalize(solution.x.row(i));
  return std::move(solution.x);
}

struct Recovery {
  PropagationOptions options;
  double accuracy = 0;
  double sharpness = usual_graph_sharpness;
};

// Hides each fold of the labels in turn, and sees how well the others recover it.
Recovery try_spreading(const Job& job, const SparseMatrix& adjacency, const Matrix<double>& seeds,
                       const Labels& labels, const PropagationOptions& options) {
  std::vector<Index> tested;
  Matrix<double> held_out(seeds.rows(), seeds.cols());
  const auto folds = inner_folds(labels, job.options.seed);
  Progress progress(job.context, "Checking the labels", std::ssize(folds));
  const Context quiet = without_progress(job.context);
  for (const std::vector<Index>& fold : folds) {
    Matrix<double> rest = seeds;
    for (const Index row : fold) std::ranges::fill(rest.row(row), 0);
    const Matrix<double> scores =
        spread({quiet, job.options, job.summary}, adjacency, rest, options);
    for (const Index row : fold) std::ranges::copy(scores.row(row), held_out.row(row).begin());
    tested.insert(tested.end(), fold.begin(), fold.end());
    progress.advance();
  }
  const Index n_right = std::ranges::count_if(
      tested, [&](Index row) { return argmax(held_out.row(row)) == labels.indices[row]; });
  return {options, ratio(n_right, std::ssize(tested)),
          fit_sharpness(take(held_out, tested), one_hot(labels, tested), usual_graph_sharpness)};
}

Recovery best_trial(const Job& job, const SparseMatrix& adjacency, const Matrix<double>& seeds,
                    const Labels& labels) {
  std::optional<Recovery> best;
  double chosen = 0;
  for (const double smoothness : job.options.smoothness) {
    // The default smoothness, 0.1, gives the default weight, 1/3.
    const PropagationOptions options{.label_weight = 1 / (30 * std::max(smoothness, 1e-8))};
    const Recovery trial = try_spreading(job, adjacency, seeds, labels, options);
    if (best && trial.accuracy <= best->accuracy) continue;
    best = trial;
    chosen = smoothness;
  }
  if (job.options.smoothness.size() > 1) job.note("Chose --smoothness {}.", chosen);
  return *best;
}

// Rows that no label reaches take the network's guess, held close to uniform.
void guess_unreached(const Job& job, const Predictor& predictor, const RowSource& inputs,
                     const Labels& reached, Matrix<double>& probabilities) {
  std::vector<Index> rows = all_indices(reached.rows());
  std::erase_if(rows, [&](Index row) { return reached.is_labeled(row); });
  if (rows.empty()) return;
  job.warn("no label reaches {} through the graph, so their classes are guesses; label one of them",
           counted(std::ssize(rows), "distinct row"));
  Matrix<double> guesses = combined_outputs(job.context, predictor, SelectedRows(inputs, rows));
  softmax_rows(0.1, guesses);
  for (Index i = 0; i < guesses.rows(); ++i) {
    std::ranges::copy(guesses.row(i), probabilities.row(rows[i]).begin());
  }
}

}  // namespace

SpreadFit fit_by_spreading(const Job& job, LayerShape shape, const MappedRows& rows,
                           const Labels& labels, const SparseMatrix* graph) {
  const RowGroups groups = group_identical_rows(rows.features());
  const Index n_groups = std::ssize(groups.first_row);
  require_memory(job.context, 10 * bytes_of<double>(n_groups, n_outputs(labels)),
                 "spreading the labels", "use fewer rows or classes");
  const SparseMatrix adjacency = normalized_adjacency(group_weights(job, rows, groups, graph));
  Labels weighted = labels;
  weigh_classes(job.options.class_weight, weighted);
  const Matrix<double> seeds = seed_matrix(weighted, groups);
  const Labels given = winners(seeds, labels);

  const Recovery trial = best_trial(job, adjacency, seeds, given);
  Matrix<double> probabilities = spread(job, adjacency, seeds, trial.options);
  Labels classes = winners(probabilities, labels);
  softmax_rows(trial.sharpness, probabilities);
  // Where the graph says nothing, as among rows that are all equal, the labels stand.
  for (const Index group : labeled_rows(given)) {
    if (!classes.is_labeled(group)) classes.indices[group] = given.indices[group];
  }

  const SelectedRows inputs(rows.inputs(), groups.first_row);
  Predictor predictor = fit_supervised(job, shape, inputs, classes, &probabilities);
  guess_unreached(job, predictor, inputs, classes, probabilities);
  return {std::move(predictor), take(probabilities, groups.group_of)};
}

}  // namespace ulmus
