#include "learners/elm/elm_learner.hpp"

#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "features/duplicates.hpp"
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
  const RowGroups groups = group_identical_rows(SelectedRows(inputs, labeled), &labeled_targets);
  MergedExamples merged{take(labeled, groups.first_row), {}};
  merged.targets = take(targets, merged.rows);
  if (merged.rows.size() == labeled.size()) return merged;
  merged.targets.weights.assign(merged.rows.size(), 0);
  for (std::size_t i = 0; i < labeled.size(); ++i) {
    merged.targets.weights[groups.group_of[i]] += weight_of(targets.weights, labeled[i]);
  }
  return merged;
}

// EN-ELM: the half with the least leave-one-out error; smaller output weights break ties.
void keep_better_half(std::vector<TrainedNetwork>& members, const Examples& examples) {
  std::ranges::stable_sort(members, {}, [&](const TrainedNetwork& member) {
    const double error = match(
        examples.targets.kind,
        [&](const ClassTargets& /*own*/) {
          return static_cast<double>(
              count_errors(examples.targets, examples.validation_rows, member.held_out));
        },
        [&](const ValueTargets& /*own*/) { return member.loss; });
    return std::pair(error, squared_norm<double>(member.network.output.flat()));
  });
  members.resize((members.size() + 1) / 2);
}

}  // namespace

TrainedNetwork ElmLearner::fit_network(const Job& job, LayerShape shape, const Examples& examples,
                                       std::span<const double> /*weights*/, Random& random) const {
  HiddenLayer layer = draw_layer(job, shape, examples.inputs, examples.targets.n_outputs(), random);
  return fit_output(job, std::move(layer), examples, job.options.C);
}

std::vector<TrainedNetwork> ElmLearner::fit_members(const Job& job, LayerShape shape,
                                                    const Examples& examples,
                                                    std::span<const double> weights) const {
  const Options& options = job.options;
  const Index usual = options.ensemble == Ensemble::voting ? 7 : 20;
  const Index count = options.ensemble == Ensemble::none ? 1 : options.n_members.value_or(usual);
  require_memory(job.context, bytes_of<float>(count * shape.n_hidden, inputs().cols()),
                 "the hidden weights", lowering({count > 1 ? "n_members" : "n_hidden"}));
  std::vector<TrainedNetwork> members;
  for (Index k = 0; k < count; ++k) {
    Random random(options.seed, Stream::neurons, k);
    members.push_back(fit_network(job, shape, examples, weights, random));
  }
  if (options.ensemble == Ensemble::validated) keep_better_half(members, examples);
  return members;
}

Trained ElmLearner::fit(const Job& job, const Targets& targets) const {
  MergedExamples merged = merge_examples(inputs(), targets);
  merged.targets = class_weighted(job.options.class_weight, std::move(merged.targets));
  const SelectedRows labeled_inputs(inputs(), merged.rows);
  std::vector<Index> held = draw_validation_rows(testable_rows(merged.targets), job.options);
  if (validation_ == Validation::for_choices) {
    const Index enough =
        std::max(max_validation_outputs / targets.n_outputs(), min_validation_rows);
    held = take(held, Random(job.options.seed, Stream::samples).sample(std::ssize(held), enough));
  }
  const Examples examples{{labeled_inputs, inputs_.whole}, merged.targets, std::move(held)};

  Trained trained;
  Predictor& predictor = trained.predictor;
  Matrix<double> held_out(std::ssize(examples.validation_rows), targets.n_outputs());
  ScoreList of_members;
  for (const LayerShape shape : shapes_) {
    std::vector<TrainedNetwork> members = fit_members(job, shape, examples, targets.weights);
    if (!predictor.c) predictor.c = members[0].c;
    axpy<double>(ratio(1, std::ssize(shapes_)), members[0].held_out.flat(), held_out.flat());
    for (TrainedNetwork& member : members) {
      predictor.networks.push_back(std::move(member.network));
      of_members.push_back(std::move(member.held_out));
    }
  }
  predictor.votes =
      job.options.ensemble != Ensemble::none && std::holds_alternative<ClassTargets>(targets.kind);
  predictor.inverse_temperature =
      calibrate_outputs(merged.targets, examples.validation_rows, held_out);
  held_out = joined_outputs(predictor, [&](Index k) { return of_members[k]; });
  if (!predictor.votes)
    held_out =
        TargetRows(merged.targets).results(std::move(held_out), predictor.inverse_temperature);
  trained.held_out = {take(merged.rows, examples.validation_rows), std::move(held_out)};
  return trained;
}

}  // namespace ulmus
