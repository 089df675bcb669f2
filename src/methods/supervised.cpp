#include "methods/supervised.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/options.hpp"
#include "features/duplicates.hpp"
#include "linalg/kernels.hpp"
#include "methods/pretrained.hpp"

namespace ulmus {
namespace {

struct MergedExamples {
  std::vector<Index> rows;
  Labels labels;
};

// Copies of a labelled row become one row with their total weight. The fit is the same, and
// leaving the row out no longer leaves its copies in.
MergedExamples merge_examples(const RowSource& inputs, const Labels& labels) {
  const std::vector<Index> labeled = labeled_rows(labels);
  const TargetRows targets(labels);
  const SelectedRows labeled_targets(targets, labeled);
  const RowGroups groups = group_identical_rows(SelectedRows(inputs, labeled), &labeled_targets);
  MergedExamples merged{take(labeled, groups.first_row), {}};
  merged.labels = take(labels, merged.rows);
  if (merged.rows.size() == labeled.size()) return merged;
  merged.labels.weights.assign(merged.rows.size(), 0);
  for (std::size_t i = 0; i < labeled.size(); ++i) {
    merged.labels.weights[groups.group_of[i]] += weight_of(labels.weights, labeled[i]);
  }
  return merged;
}

// EN-ELM: the half with the fewest leave-one-out errors; smaller output weights break ties.
void keep_better_half(std::vector<TrainedNetwork>& members, const Examples& examples) {
  std::ranges::stable_sort(members, {}, [&](const TrainedNetwork& member) {
    double errors = is_regression(examples.labels) ? member.loss : 0;
    for (Index i = 0; i < std::ssize(examples.validation_rows) && !is_regression(examples.labels);
         ++i) {
      if (argmax(member.held_out.row(i)) != examples.labels.indices[examples.validation_rows[i]])
        ++errors;
    }
    return std::pair(errors, squared_norm<double>(member.network.output.flat()));
  });
  members.resize((members.size() + 1) / 2);
}

std::vector<TrainedNetwork> fit_members(const Job& job, LayerShape shape, const RowSource& inputs,
                                        std::span<const double> weights, const Examples& examples) {
  const Options& options = job.options;
  const Index usual = options.ensemble == Ensemble::voting ? 7 : 20;
  const Index count = options.ensemble == Ensemble::none ? 1 : options.n_members.value_or(usual);
  require_memory(job.context, bytes_of<float>(count * shape.n_hidden, inputs.cols()),
                 "the hidden weights", count > 1 ? "lower --n-members" : "lower --n-hidden");
  std::vector<TrainedNetwork> members;
  for (Index k = 0; k < count; ++k) {
    Random random(options.seed, Stream::neurons, k);
    if (is_pretrained(options)) {
      members.push_back(fit_pretrained(job, shape, inputs, weights, examples, random));
    } else {
      HiddenLayer layer =
          draw_layer(job, shape, examples.inputs, n_outputs(examples.labels), random);
      members.push_back(fit_output(job, std::move(layer), examples, options.C));
    }
  }
  if (options.ensemble == Ensemble::validated) keep_better_half(members, examples);
  return members;
}

}  // namespace

Outcome fit_supervised(const Job& job, const std::vector<LayerShape>& shapes,
                       const RowSource& inputs, const Labels& labels,
                       const Matrix<double>* certainty) {
  MergedExamples merged = merge_examples(inputs, labels);
  weigh_classes(job.options.class_weight, merged.labels);
  const SelectedRows labeled_inputs(inputs, merged.rows);
  const Examples examples{labeled_inputs, merged.labels,
                          draw_probes(testable_rows(merged.labels), job.options)};
  Predictor predictor;
  Matrix<double> held_out(std::ssize(examples.validation_rows), n_outputs(labels));
  for (const LayerShape shape : shapes) {
    std::vector<TrainedNetwork> members = fit_members(job, shape, inputs, labels.weights, examples);
    if (!predictor.c) predictor.c = members[0].c;
    axpy<double>(ratio(1, std::ssize(shapes)), members[0].held_out.flat(), held_out.flat());
    for (TrainedNetwork& member : members) predictor.networks.push_back(std::move(member.network));
  }
  if (is_regression(labels)) return {std::move(predictor)};

  std::vector<Index> tested = take(merged.rows, examples.validation_rows);
  const Matrix<double> truth =
      certainty != nullptr ? take(*certainty, tested) : one_hot(labels, tested);
  predictor.votes = job.options.ensemble != Ensemble::none;
  predictor.inverse_temperature = fit_inverse_temperature(held_out, truth, usual_sharpness);
  softmax_rows(predictor.inverse_temperature, held_out);
  return {std::move(predictor), {}, std::move(tested), std::move(held_out)};
}

}  // namespace ulmus
