#include "auto/term_fits.hpp"

#include <fmt/format.h>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

std::vector<Index> labeled_groups(const RowGroups& nodes, const Targets& targets) {
  std::vector<Index> groups = take(nodes.group_of, labeled_rows(targets));
  std::ranges::sort(groups);
  groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  return groups;
}

}  // namespace

Folds stacking_folds(const Job& job, const Targets& given) {
  Folds folds = inner_folds(given, job.options.seed);
  std::size_t count = 0;
  for (Index held = 0; count < folds.size() && held < tuning::max_held_out; ++count)
    held += std::ssize(folds[count]);
  folds.resize(count);
  return folds;
}

Folds fold_positions(Folds folds, const std::vector<Index>& all) {
  for (std::vector<Index>& fold : folds) {
    for (Index& member : fold) member = std::ranges::lower_bound(all, member) - all.begin();
  }
  return folds;
}

LabeledNodes::LabeledNodes(const RowSource& inputs, const RowGroups& nodes, const Targets& targets,
                           const Matrix<double>& values)
    : nodes_(labeled_groups(nodes, targets)),
      inputs_(inputs, take(nodes.first_row, nodes_)),
      means_(std::ssize(nodes_), values.cols()),
      weights_(nodes_.size()) {
  const std::vector<Index> rows = labeled_rows(targets);
  const std::vector<Index> places = fold_positions({take(nodes.group_of, rows)}, nodes_)[0];
  for (std::size_t i = 0; i < rows.size(); ++i)
    weights_[places[i]] += weight_of(targets.weights, rows[i]);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    axpy<double>(weight_of(targets.weights, rows[i]) / weights_[places[i]], values.row(i),
                 means_.row(places[i]));
  }
  // A usual label counts for 1, however heavy a few others are.
  if (!targets.weights.empty())
    scale_by(1 / positive_median(take(targets.weights, rows)), weights_);
  for (double& weight : weights_) weight = std::max(weight, 1e-12);
}

TermFits fit_terms(const Job& job, std::span<const TermLearner> learners,
                   const LabeledNodes& labeled, const Folds& folds) {
  const LabeledRows all = labeled.rows();
  const Index n = all.targets.rows();
  // The fit to all the labels is that of one more fold, which holds none out.
  Folds held = fold_positions(folds, labeled.nodes());
  held.insert(held.begin(), std::vector<Index>());
  const Index n_fits = std::ssize(learners) * std::ssize(held);
  TermFits result{std::vector<Term>(learners.size())};
  std::vector<Matrix<double>> scores(n_fits);

  // Small fits run side by side, and only the calling thread may use the callbacks. Each large fit
  // has all the threads.
  const bool is_small = n <= tuning::max_side_by_side_rows;
  const Index n_neurons = std::min(n, tuning::class_kernel.max_neurons);
  const Index width = n_neurons + all.inputs.cols();
  // A kernel ELM's matrices, and the trees' bins and gradients.
  const double fit_bytes = 3 * bytes_of<double>(n_neurons, width) +
                           bytes_of<std::uint8_t>(n, all.inputs.cols()) +
                           3 * bytes_of<double>(n, all.targets.cols());
  require_memory(
      job.context,
      fit_bytes * static_cast<double>(is_small ? std::min<Index>(thread_count(), n_fits) : 1),
      "stacking", {phrase("use {} with a low {}", option("method", "elm"), option("n_hidden"))});
  const Context inner = is_small ? Context() : without_progress(job.context);
  Progress progress(job.context, "Fitting the learners", n_fits);
  (is_small ? parallel_chunks : serial_chunks)(n_fits, 1, [&](Index fit, Index /*count*/) {
    const TermLearner& learner = learners[fit / std::ssize(held)];
    const std::vector<Index>& fold = held[fit % std::ssize(held)];
    Random random(job.options.seed, Stream::terms, fit % std::ssize(held));
    Term term =
        learner.fit(inner, LabeledSubset(all, without(all_indices(n), fold)).rows(), random);
    term.name = learner.name;
    scores[fit] = term_outputs(inner, {&term, 1}, SelectedRows(all.inputs, fold));
    if (fold.empty()) result.terms[fit / std::ssize(held)] = std::move(term);
    progress.advance();
  });
  result.held_out.assign(learners.size(), Matrix<double>(0, all.targets.cols()));
  for (Index fit = 0; fit < n_fits; ++fit)
    append_rows(scores[fit], result.held_out[fit / std::ssize(held)]);
  return result;
}

std::vector<Term> weighted_terms(std::vector<Term> terms, std::span<const double> weights) {
  std::vector<Term> used;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    // A model has a hidden layer to describe and to transform by, whatever its weight.
    const bool is_first_layer = terms[k].c && std::ranges::none_of(used, [](const Term& term) {
                                  return term.c.has_value();
                                });
    if (weights[k] == 0 && !is_first_layer) continue;
    scale_by(weights[k], terms[k].factor);
    used.push_back(std::move(terms[k]));
  }
  return used;
}

std::string weights_text(std::span<const std::string> names, std::span<const double> weights) {
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (weights[k] > 0)
      parts.push_back(fmt::format("{} {:.0f}%", names[k], 100 * weights[k] / sum(weights)));
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ulmus
