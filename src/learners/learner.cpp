#include "learners/learner.hpp"

#include "core/arrays.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// With up to this many labels, a term's fit is too small to share among threads.
constexpr Index max_side_by_side_labels = 5000;

// A labelled row's values, or its class shares.
Matrix<double> term_targets(const Targets& targets, const std::vector<Index>& labeled) {
  if (targets.task() != Task::classify) return take(targets.values(), labeled);
  Matrix<double> shares = soft_labels(targets.classes(), labeled);
  for (Index i = 0; i < shares.rows(); ++i) {
    const double total = sum(shares.row(i));
    for (double& share : shares.row(i)) share /= total;
  }
  return shares;
}

}  // namespace

Learner transductive_learner(std::function<Matrix<double>(const Job&, const Problem&)> scores) {
  return {[scores = std::move(scores)](const Job& job, const Problem& problem) {
    return Learned{scores(job, problem)};
  }};
}

Learner term_learner(FitTerm fit, double bytes) {
  const auto fit_labeled = [fit = std::move(fit)](const Job& job, const Problem& problem) {
    const std::vector<Index> labeled = labeled_rows(problem.targets);
    Random random(job.options.seed, Stream::terms, problem.fold);
    Learned learned;
    learned.term =
        fit(job.context,
            {SelectedRows(problem.rows.inputs, labeled), term_targets(problem.targets, labeled),
             take(problem.targets.weights, labeled)},
            random);
    return learned;
  };
  return {fit_labeled, true, bytes};
}

CrossValidation cross_validate(const Job& job, std::span<const Learner> learners,
                               const NodeRows& rows, const Targets& targets, const Folds& folds) {
  const std::vector<Index> of_terms =
      indices_where(std::ssize(learners), [&](Index k) { return learners[k].yields_term; });
  const std::vector<Index> in_turn = without(all_indices(std::ssize(learners)), of_terms);
  // Fold 0 holds nothing out, and gives the terms.
  Folds held = folds;
  held.emplace(held.begin());
  const Index n_term_fits = std::ssize(of_terms) * std::ssize(held);
  const bool has_few_labels = std::ssize(labeled_rows(targets)) <= max_side_by_side_labels;
  std::vector<Index> side_by_side;
  for (const Index k : of_terms) {
    if (has_few_labels || learners[k].is_serial) side_by_side.push_back(k);
  }
  for (Index k = 0; k < std::ssize(learners); ++k) {
    const bool is_shared = std::ranges::binary_search(side_by_side, k);
    const Index n_at_once =
        is_shared ? std::min(thread_count(), std::ssize(side_by_side) * std::ssize(held)) : 1;
    require_memory(job.context, learners[k].bytes * static_cast<double>(n_at_once), "stacking",
                   {phrase("use {} with a low {}", option("method", "elm"), option("n_hidden"))});
  }

  CrossValidation result;
  result.terms.resize(learners.size());
  std::vector<ScoreList> scores(learners.size(), ScoreList(held.size()));
  Progress progress(job.context, "Cross-validating",
                    std::ssize(in_turn) * std::ssize(folds) + n_term_fits);
  const auto fit = [&](const Context& context, Index k, const Problem& problem) {
    Learned learned = learners[k].fit({context, job.options, job.summary}, problem);
    const std::vector<Index>& fold = held[problem.fold];
    scores[k][problem.fold] =
        learned.term ? term_outputs(context, {&*learned.term, 1}, SelectedRows(rows.inputs, fold))
                     : take(learned.scores, fold);
    if (problem.fold == 0) result.terms[k] = std::move(learned.term);
    progress.advance();
    return std::move(learned.scores);
  };
  const Context quiet = without_progress(job.context);
  for (Index fold = 1; fold < std::ssize(held) && !in_turn.empty(); ++fold) {
    const Targets known = known_without(targets, held[fold]);
    const Matrix<double> teacher = fit(quiet, in_turn[0], {rows, known, {}, fold});
    for (const Index k : std::span(in_turn).subspan(1)) fit(quiet, k, {rows, known, teacher, fold});
  }
  // The last learners take longest, so they start first.
  const auto fit_terms = [&](const Context& context, const std::vector<Index>& chosen, auto loop) {
    loop(std::ssize(chosen) * std::ssize(held), 1, [&](Index at, Index /*count*/) {
      const Index fold = at % std::ssize(held);
      fit(context, chosen.rbegin()[at / std::ssize(held)],
          {rows, known_without(targets, held[fold]), {}, fold});
    });
  };
  fit_terms(for_any_thread(quiet), side_by_side, parallel_chunks);
  fit_terms(quiet, without(of_terms, side_by_side), serial_chunks);

  for (const std::vector<Index>& fold : folds)
    std::ranges::copy(fold, std::back_inserter(result.rows));
  for (const ScoreList& of_folds : scores) {
    Matrix<double>& joined = result.scores.emplace_back(0, targets.n_outputs());
    for (const Matrix<double>& part : std::span(of_folds).subspan(1)) append_rows(part, joined);
  }
  return result;
}

std::vector<Index> positions_in(const std::vector<Index>& all, std::vector<Index> members) {
  for (Index& member : members) member = std::ranges::lower_bound(all, member) - all.begin();
  return members;
}

Index count_errors(const Targets& targets, std::span<const Index> rows,
                   const Matrix<double>& scores) {
  Index count = 0;
  for (Index i = 0; i < scores.rows() && targets.task() == Task::classify; ++i) {
    if (argmax(scores.row(i)) != targets.classes().indices[rows[i]]) ++count;
  }
  return count;
}

}  // namespace ulmus
