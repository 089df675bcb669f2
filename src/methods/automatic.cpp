#include "methods/automatic.hpp"

#include "auto/stacking.hpp"
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "methods/balancing.hpp"
#include "methods/experts.hpp"
#include "methods/supervised.hpp"
#include "methods/targets.hpp"
#include "methods/views.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// Five weights need no more held-out labels than this.
constexpr Index enough_tested = 2000;

// Statistics and networks gain little from more unlabelled nodes than this.
constexpr Index enough_nodes = 20'000;

// The labelled nodes and a sample of the others, in order.
std::vector<Index> sampled_nodes(const Job& job, const Labels& given) {
  const std::vector<Index> others = without(all_indices(given.rows()), labeled_rows(given));
  Random random(job.options.seed, Stream::nodes);
  const Index n_left_out = std::max<Index>(std::ssize(others) - enough_nodes, 0);
  return without(all_indices(given.rows()),
                 take(others, random.sample(std::ssize(others), n_left_out)));
}

// What the experts say of labelled nodes while those labels are hidden.
struct HeldOut {
  std::vector<Index> nodes{};
  Opinions opinions{};
};

HeldOut try_experts(const Job& job, const LabelGraph& graph, const Matrix<double>& points) {
  const auto folds = inner_folds(graph.given, job.options.seed);
  HeldOut trial{.opinions = Opinions(expert::count, Matrix<double>(0, graph.seeds.cols()))};
  Progress progress(job.context, "Checking the labels", std::ssize(folds));
  const Context quiet = without_progress(job.context);
  const std::vector<Index> nodes = sampled_nodes(job, graph.given);
  const Matrix<double> own_points = take(points, nodes);
  for (const std::vector<Index>& fold : folds) {
    if (std::ssize(trial.nodes) >= enough_tested) break;
    const Opinions opinions = consult_experts({quiet, job.options, job.summary}, graph,
                                              without_seeds(graph.seeds, fold), nodes, own_points);
    std::vector<Index> places = fold;
    for (Index& place : places) place = std::ranges::lower_bound(nodes, place) - nodes.begin();
    const Index first = std::ssize(trial.nodes);
    trial.nodes.insert(trial.nodes.end(), fold.begin(), fold.end());
    for (std::size_t k = 0; k < expert::count; ++k) {
      Matrix<double>& scores = trial.opinions[k];
      scores.reshape(std::ssize(trial.nodes), scores.cols());
      copy_into(take(opinions[k], places).view(), scores.view().row_range(first, std::ssize(fold)));
    }
    progress.advance();
  }
  return trial;
}

double graph_share(std::span<const double> trust) {
  const double from_graph = trust[expert::graph] + trust[expert::discriminant];
  return from_graph > 0 ? from_graph / (from_graph + trust[expert::kernel] + trust[expert::linear])
                        : 0;
}

void report_trust(const Job& job, const Labels& given, const HeldOut& trial,
                  std::span<const double> trust) {
  if (trial.nodes.empty()) {
    job.note("With one label in each class, none can be held out to test the graph.");
    return;
  }
  const auto n_right = [&](const Matrix<double>& scores) {
    Index count = 0;
    for (Index i = 0; i < scores.rows(); ++i) {
      if (argmax(scores.row(i)) == given.indices[trial.nodes[i]]) ++count;
    }
    return count;
  };
  const Index with_all = n_right(weighted_sum(trial.opinions, trust));
  const Index alone =
      std::max(n_right(trial.opinions[expert::kernel]), n_right(trial.opinions[expert::linear]));
  job.note("The graph has {:.0f}% of the say, beside plain fits to the labelled rows.",
           100 * graph_share(trust));
  job.note(
      "The unlabelled rows {}: of {} held-out labels, {} come out right with them, {} without.",
      with_all > alone ? "appear to help" : "show no gain", trial.nodes.size(), with_all, alone);
}

}  // namespace

Matrix<double> infer_classes(const Job& job, const MappedRows& rows, const LabelGraph& graph) {
  const Matrix<double> points = principal_scores(job, rows, graph.groups.first_row);
  const HeldOut trial = try_experts(job, graph, points);
  const std::vector<double> prior = usual_trust(graph.seeds.cols());
  const std::vector<double> trust = fit_stacking_weights(
      trial.opinions, one_hot(graph.given, trial.nodes), prior, 0.75 * prior[expert::graph]);
  report_trust(job, graph.given, trial, trust);

  const Opinions opinions =
      consult_experts(job, graph, graph.seeds, all_indices(points.rows()), points);
  Matrix<double> scores = balanced(job, graph, weighted_sum(opinions, trust), graph_share(trust));
  put_rows(weighted_sum(trial.opinions, trust), trial.nodes, scores);
  // A part of the graph with no label may be a class that nobody has named.
  for (const Index node : unreached_nodes(job, graph, opinions[expert::graph])) {
    normalize(scores.row(node));
    for (double& score : scores.row(node)) score /= 4;
  }
  softmax_rows(1, scores);
  return scores;
}

Outcome fit_automatic(const Job& job, const std::vector<LayerShape>& shapes, const MappedRows& rows,
                      const Labels& labels, const SparseMatrix* graph) {
  const LabelGraph nodes = make_label_graph(job, rows, labels, graph);
  const Matrix<double> probabilities = infer_classes(job, rows, nodes);
  Labels classes = winners(probabilities, labels);
  Matrix<double> certainty = probabilities;
  const std::vector<Index> labeled =
      without(labeled_rows(nodes.given), contradicted_rows(nodes.given, probabilities));
  for (const Index node : labeled) classes.indices[node] = nodes.given.indices[node];
  put_rows(one_hot(classes, labeled), labeled, certainty);

  const std::vector<Index> taught = sampled_nodes(job, nodes.given);
  const SelectedRows inputs(rows.inputs(), take(nodes.groups.first_row, taught));
  certainty = take(certainty, taught);
  return {fit_supervised(job, shapes, inputs, take(classes, taught), &certainty).predictor,
          take(probabilities, nodes.groups.group_of)};
}

}  // namespace ulmus
