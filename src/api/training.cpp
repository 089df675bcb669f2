#include "api/training.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "api/group_fit.hpp"
#include "auto/class_names.hpp"
#include "auto/fusion.hpp"
#include "auto/term_fits.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/text.hpp"
#include "features/column_groups.hpp"
#include "graph/row_graph.hpp"
#include "learners/fused_results.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "schema/columns/row_order.hpp"
#include "schema/labels/leaks.hpp"
#include "trust/label_review.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

struct Candidate {
  GroupFit fit;
  Summary summary;
};

// The rows that `named` had before any name was added to them.
Targets real_targets(const Targets& named) {
  return take(named, all_indices(named.rows() - named.n_names));
}

void count_real_rows(const Job& job, const Targets& named, ModelData& model) {
  count_rows(job, named.rows() - named.n_names, std::ssize(labeled_rows(named)) - named.n_names,
             model);
  if (named.n_names > 0)
    job.note("The names of {} count as a label each.",
             counted(named.n_names, named.tags().empty() ? "class" : "tag"));
}

// The groups that labels can choose among. Names may give classes that only the texts know.
std::deque<NamedRows> comparable_groups(const Job& job, const std::vector<Samples>& groups,
                                        const Targets& targets, bool uses_names) {
  std::deque<NamedRows> named;
  if (groups.size() == 1) {
    named.emplace_back(groups[0], targets, uses_names);
    return named;
  }
  std::vector<Index> n_classes(groups.size());
  std::ranges::transform(groups, n_classes.begin(), [&](const Samples& group) {
    return without_weightless(NamedRows(group, targets, uses_names).targets()).n_outputs();
  });
  const bool can_test = !testable_rows(targets).empty();
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (n_classes[k] == std::ranges::max(n_classes) && (can_test || named.empty()))
      named.emplace_back(groups[k], targets, uses_names);
  }
  if (!can_test) {
    job.note("Only {} is used: it takes two labels of a class to test the others.",
             group_name(named[0].samples().columns()));
  }
  return named;
}

// Says which columns the fit went without, and then what it did with each group.
void report_groups(const Job& job, const std::vector<Candidate>& candidates,
                   const std::vector<Index>& used, const std::vector<double>& weights) {
  std::vector<std::string> unused;
  for (std::size_t j = 0; j < candidates[0].fit.model.input.columns.size(); ++j) {
    const auto has_it = [&](Index k) { return is_used(candidates[k].fit.model.input.columns[j]); };
    if (std::ranges::none_of(used, has_it) && has_it(std::ssize(candidates) - 1)) {
      const std::string& name = candidates.back().fit.model.input.columns[j].name;
      unused.push_back(name.empty() ? std::to_string(j + 1) : name);
    }
  }
  if (!unused.empty())
    job.note("Left out {}: the held-out labels show no gain.", shown_list(unused));
  for (const Index k : used) {
    if (used.size() > 1) {
      job.detail(
          "From {}, with {:.0f}% of the weight:", group_name(candidates[k].fit.model.input.columns),
          100 * weights[k] / sum(weights));
    }
    append(candidates[k].summary, job.summary);
  }
}

// One model of the groups that have a weight, the heaviest first.
GroupFit fused(const Job& job, std::vector<Candidate> candidates, FusionWeights fusion) {
  if (fusion.weights.empty()) fusion.weights = {1};
  fusion.weights.resize(candidates.size());
  std::vector<Index> order = all_indices(std::ssize(candidates));
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return fusion.weights[k]; });
  std::erase_if(order, [&](Index k) { return fusion.weights[k] == 0; });
  report_groups(job, candidates, order, fusion.weights);
  GroupFit first = std::move(candidates[order[0]].fit);
  if (order.size() == 1) {
    // Labels that only this group held out had no part in choosing it.
    const HeldOut& tested = fusion.held_out;
    put_rows(tested.results, fold_positions({tested.rows}, first.held_out.rows)[0],
             first.held_out.results);
    return first;
  }
  first.held_out = std::move(fusion.held_out);

  const bool classifies = first.model.classifies();
  Fusion parts{take(fusion.weights, order), fusion.bias};
  ScoreList results{std::move(first.results)};
  for (const Index k : std::span(order).subspan(1)) {
    ModelData& model = candidates[k].fit.model;
    parts.others.push_back({model.input, std::move(model.predictor), std::move(model.support)});
    results.push_back(std::move(candidates[k].fit.results));
  }
  if (std::ranges::any_of(results, &Matrix<double>::empty)) {
    first.results = {};
    first.is_inferred = false;
  } else {
    first.results = fused_scores(parts, std::move(results), classifies);
    if (classifies) softmax_rows(1, first.results);
  }
  set_fusion(std::move(parts), first.model);
  return first;
}

Matrix<double> inferred_rows(const Matrix<double>& results, bool is_inferred,
                             const Targets& given) {
  return is_inferred ? take(results, rows_to_label(given)) : Matrix<double>();
}

void assess_fit(const Job& job, const Targets& given, GroupFit& fit) {
  std::optional<Assessment>& assessment = fit.model.assessment;
  assessment = assess(fit.held_out, given, inferred_rows(fit.results, fit.is_inferred, given),
                      job.options.class_weight);
  if (assessment)
    assessment->estimate.unlabeled_rows_help =
        fit.graph_helps && assessment->estimate.beats_guessing;
}

// Turns the fit's scores for tags into probabilities, and assesses those.
void finish_tags(const Job& job, const Targets& named, const Targets& given, GroupFit& fit) {
  const std::vector<Index> open = unlabeled_rows(given);
  Random random(job.options.seed, Stream::samples);
  Matrix<double> unseen =
      take(fit.results, take(open, random.sample(std::ssize(open), tuning::threshold_rows)));
  append_rows(fit.held_out.results, unseen);
  TagCalibration& tags = fit.model.tags;
  tags = calibrate_tags(named, fit.held_out, unseen.empty() ? fit.results : unseen);
  tags.apply(fit.results);
  tags.apply(fit.held_out.results);
  fit.model.assessment = assess_tags(fit.held_out, given, tags.thresholds);
}

}  // namespace

Matrix<double> Training::inferred() const { return inferred_rows(results, is_inferred, given); }

Training train(const Job& job, const Samples& samples, const Targets& targets,
               const SparseMatrix* graph, bool labels_rows, const Omitted& omitted,
               Workspaces* workspaces) {
  const std::vector<Samples> groups =
      job.options.method == Method::automatic ? column_groups(samples) : std::vector{samples};
  // A given graph has no nodes for names.
  const std::deque<NamedRows> named = comparable_groups(job, groups, targets, graph == nullptr);
  const Targets leading = usable_targets(named[0].targets());
  const bool has_tags = job.options.task == Task::multilabel;
  if (has_tags && leading.tags().empty())
    fail_at({.column_name = targets.name}, "no labelled row has a tag");
  ModelData counts = blank_model(job.options, leading);
  count_real_rows(job, leading, counts);

  const bool fuses = named.size() > 1;
  std::vector<Candidate> candidates(named.size());
  std::vector<HeldOut> held_out;
  std::vector<GroupKind> kinds;
  for (std::size_t k = 0; k < named.size(); ++k) {
    auto& [fit, summary] = candidates[k];
    Workspaces own;
    fit = fit_group({job.context, job.options, fuses ? summary : job.summary}, named[k].samples(),
                    k == 0 ? leading : usable_targets(named[k].targets()), graph,
                    labels_rows || has_tags, omitted, workspaces != nullptr ? *workspaces : own);
    if (!fit.results.empty()) fit.results.reshape(samples.rows(), fit.results.cols());
    held_out.push_back(fit.held_out);
    kinds.push_back(group_kind(fit.model.input.columns));
  }
  const Targets given = real_targets(leading);
  GroupFit fit = fuses ? fused(job, std::move(candidates), fit_fusion(held_out, kinds, given))
                       : std::move(candidates[0].fit);
  fit.model.n_samples = counts.n_samples;
  fit.model.n_labeled = counts.n_labeled;
  has_tags ? finish_tags(job, leading, given, fit) : assess_fit(job, given, fit);
  fit.model.profile = fit_profile(samples, fit.model.columns(), job.options.seed);
  return {Model(std::make_shared<const ModelData>(std::move(fit.model))), given,
          std::move(fit.results), fit.is_inferred, std::move(fit.held_out)};
}

Labeling labeling_of(Training training) {
  std::vector<Index> contradicted = contradicted_rows(training.given, training.results);
  const std::vector<Index> rows = labeled_rows(training.given);
  put_rows(given_results(training.given, rows), rows, training.results);
  return {training.model, {}, std::move(training.results), std::move(contradicted)};
}

Checked checked_inputs(const Job& job, const Samples& samples, const Labels& labels,
                       const SparseMatrix* graph) {
  Targets targets = targets_of(labels, job.options.task, samples.rows());
  check_graph(graph, job.options, samples.rows());
  if (targets.rows() == 0) fail("there are no rows");
  const Targets known = without_weightless(targets);
  warn_of_leaks(samples, known, job.summary);
  return {without_leaking_dates(samples, known, job.summary), std::move(targets)};
}

}  // namespace ulmus
