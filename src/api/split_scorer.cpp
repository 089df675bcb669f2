#include "api/split_scorer.hpp"

#include <algorithm>

#include "api/group_fit.hpp"
#include "api/training.hpp"
#include "auto/copies.hpp"
#include "auto/infer.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/subset.hpp"
#include "learners/elm/shared_folds.hpp"
#include "model/model_data.hpp"
#include "trust/tag_scores.hpp"

namespace ulmus {
namespace {

void require_rows(const std::vector<Index>& rows) {
  if (rows.empty()) fail("no labelled row is left to score");
}

// Tags are scored as they would be given.
Matrix<double> as_scored(const Model& model, Matrix<double> results) {
  if (model.thresholds().empty()) return results;
  return predicted_tags(std::move(results), model.thresholds());
}

}  // namespace

Model SplitScorer::fit(const Samples& samples, const Targets& targets, const Options& options,
                       const SparseMatrix* graph) {
  Call call(context_, options);
  Model model = train(call.job(), samples, targets, graph, false).model;
  add_fit(call.finish());
  return model;
}

void SplitScorer::score(const Model& model, const Samples& samples,
                        const std::vector<Index>& rows) {
  require_rows(rows);
  const Subset subset(samples, rows);
  const Stopwatch stopwatch;
  const Matrix<double> results = model_results(context_, model, subset.samples());
  predict_seconds_ += stopwatch.seconds();
  add_split(rows, as_scored(model, results), model.classes());
}

void SplitScorer::score_transduction(const Samples& samples, const Targets& targets,
                                     const Options& options, const SparseMatrix* graph,
                                     const std::vector<Index>& hidden, Workspaces& workspaces) {
  require_rows(hidden);
  Call call(context_, options);
  const Targets known = usable_targets(hiding(targets, hidden));
  if (infers_classes(options, known) && std::ranges::none_of(samples.columns(), has_content)) {
    const Workspace& workspace = workspaces.of(call.job(), samples, known, graph);
    const Matrix<double> probabilities = infer(call.job(), workspace, known).probabilities;
    add_split(hidden,
              take(row_probabilities(probabilities, workspace.graph().nodes, known), hidden),
              known.classes().names);
  } else {
    const Training result =
        train(call.job(), samples, known, graph, true, without_networks(), &workspaces);
    add_split(hidden, as_scored(result.model, take(result.results, hidden)),
              result.model.classes());
  }
  add_fit(call.finish());
}

bool SplitScorer::score_shared_folds(const Samples& samples, const Targets& targets,
                                     const Options& options,
                                     const std::vector<std::vector<Index>>& folds) {
  Call call(context_, options);
  if (!can_share_folds(call.job(), samples, targets, std::ssize(folds))) return false;
  double predict_seconds = 0;
  std::vector<Matrix<double>> scores;
  try {
    scores = shared_fold_scores(call.job(), samples, targets, folds, predict_seconds);
  } catch (const OptionError& error) {
    if (error.message().code != MessageCode::needs_all_rows) throw;
    return false;
  }
  add_fit(call.finish());
  fits_.seconds -= predict_seconds;
  predict_seconds_ += predict_seconds;
  for (std::size_t k = 0; k < folds.size(); ++k)
    add_split(folds[k], scores[k], targets.classes().names);
  return true;
}

Evaluation SplitScorer::result() const {
  Evaluation evaluation = metrics_->result();
  evaluation.n_splits = n_splits_;
  evaluation.fit_seconds = fits_.seconds / static_cast<double>(n_splits_);
  evaluation.predict_seconds = predict_seconds_ / static_cast<double>(n_splits_);
  evaluation.warnings = warning_texts(fits_);
  return evaluation;
}

void SplitScorer::add_split(const std::vector<Index>& rows, const Matrix<double>& results,
                            const std::vector<std::string>& classes) {
  ++n_splits_;
  metrics_->add(rows, results, classes);
}

void SplitScorer::add_fit(const Summary& summary) {
  fits_.seconds += summary.seconds;
  append(summary, fits_);
}

}  // namespace ulmus
