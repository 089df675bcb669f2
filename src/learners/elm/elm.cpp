#include "learners/elm/elm.hpp"

#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "features/nodes.hpp"
#include "learners/learner.hpp"
#include "linalg/kernels.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

constexpr Index max_validation_outputs = 400'000;
constexpr Index min_validation_rows = 400;

struct MergedExamples {
  std::vector<Index> rows;
  Targets targets;
};

// Copies of a labelled row become one row with their total weight. The fit is the same, and
// leaving the row out no longer leaves its copies in.
MergedExamples merge_examples(const RowSource& inputs, const Targets& targets) {
  const std::vector<Index> labeled = labeled_rows(targets);
  const TargetRows target_rows(targets);
  const SelectedRows labeled_targets(target_rows, labeled);
  const Nodes nodes = merge_copies(SelectedRows(inputs, labeled), &labeled_targets);
  MergedExamples merged{take(labeled, nodes.first_row), {}};
  merged.targets = take(targets, merged.rows);
  if (merged.rows.size() == labeled.size()) return merged;
  merged.targets.weights.assign(merged.rows.size(), 0);
  for (std::size_t i = 0; i < labeled.size(); ++i) {
    merged.targets.weights[nodes.node_of[i]] += weight_of(targets.weights, labeled[i]);
  }
  return merged;
}

std::vector<Index> held_out_rows(const Job& job, const Elm& elm, const Targets& targets) {
  std::vector<Index> rows = testable_rows(targets);
  const double bytes = bytes_of<double>(std::ssize(rows), elm.shapes[0].n_hidden);
  if (elm.holds_out_all && bytes < memory_budget(job.context) / 8) return rows;
  rows = draw_validation_rows(rows, job.options);
  if (elm.is_assessed) return rows;
  const Index count = std::max(max_validation_outputs / targets.n_outputs(), min_validation_rows);
  return Random(job.options.seed, Stream::samples).sample(rows, count);
}

// EN-ELM: the half with the least leave-one-out error; smaller output weights break ties.
void keep_better_half(std::vector<TrainedNetwork>& members, const Examples& examples) {
  std::ranges::stable_sort(members, {}, [&](const TrainedNetwork& member) {
    const auto n_errors = count_errors(examples.targets, examples.validation_rows, member.held_out);
    const double error =
        examples.targets.task() == Task::classify ? static_cast<double>(n_errors) : member.loss;
    return std::pair(error, squared_norm<double>(member.network.output.flat()));
  });
  members.resize((members.size() + 1) / 2);
}

std::vector<TrainedNetwork> fit_members(const Job& job, const Elm& elm, LayerShape shape,
                                        const Examples& examples, const RowSource& inputs,
                                        std::span<const double> weights) {
  const Options& options = job.options;
  const Index usual = options.ensemble == Ensemble::voting ? 7 : 20;
  const Index count = options.ensemble == Ensemble::none ? 1 : options.n_members.value_or(usual);
  require_memory(job.context, bytes_of<float>(count * shape.n_hidden, inputs.cols()),
                 "the hidden weights", lowering({count > 1 ? "n_members" : "n_hidden"}));
  std::vector<TrainedNetwork> members;
  for (Index k = 0; k < count; ++k) {
    Random random(options.seed, Stream::neurons, k);
    members.push_back(elm.fit_network(job, {shape, examples, inputs, weights, random}));
  }
  if (options.ensemble == Ensemble::validated) keep_better_half(members, examples);
  return members;
}

}  // namespace

TrainedNetwork random_network(const Job& job, const NetworkProblem& problem) {
  const Examples& examples = problem.examples;
  HiddenLayer layer =
      draw_layer(job, problem.shape, examples.inputs, examples.targets.n_outputs(), problem.random);
  return fit_output(job, std::move(layer), examples, job.options.C);
}

GroupFit fit_elm(const Job& job, const Elm& elm, TrainingInputs inputs, const Targets& targets) {
  MergedExamples merged = merge_examples(inputs.rows, targets);
  merged.targets = class_weighted(job.options.class_weight, std::move(merged.targets));
  const SelectedRows labeled_inputs(inputs.rows, merged.rows);
  const Examples examples{
      {labeled_inputs, inputs.whole}, merged.targets, held_out_rows(job, elm, merged.targets)};
  GroupFit fit;
  Predictor& predictor = fit.predictor;
  Matrix<double> held_out(std::ssize(examples.validation_rows), targets.n_outputs());
  std::vector<Network> networks;
  ScoreList of_members;
  for (const LayerShape shape : elm.shapes) {
    std::vector<TrainedNetwork> members =
        fit_members(job, elm, shape, examples, inputs.rows, targets.weights);
    if (!predictor.c) predictor.c = members[0].c;
    axpy<double>(ratio(1, std::ssize(elm.shapes)), members[0].held_out.flat(), held_out.flat());
    for (TrainedNetwork& member : members) {
      networks.push_back(std::move(member.network));
      of_members.push_back(std::move(member.held_out));
    }
  }
  predictor.terms = averaged_networks(std::move(networks));
  predictor.votes = job.options.ensemble != Ensemble::none && targets.task() == Task::classify;
  predictor.inverse_temperature =
      calibrate_outputs(merged.targets, examples.validation_rows, held_out);
  held_out = joined_outputs(predictor, [&](Index k) { return of_members[k]; });
  if (!predictor.votes)
    held_out = TargetRows(merged.targets, inputs.target_statistics())
                   .results(std::move(held_out), predictor.inverse_temperature);
  fit.results.held_out = {take(merged.rows, examples.validation_rows), std::move(held_out)};
  return fit;
}

}  // namespace ulmus
