#include "evaluate/split_scorer.hpp"

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/subset.hpp"
#include "learners/elm/shared_folds.hpp"

namespace ulmus {
namespace {

void require_rows(const std::vector<Index>& rows) {
  if (rows.empty()) fail("no labelled row is left to score");
}

}  // namespace

Model SplitScorer::fit(const Samples& samples, Targets targets, const Options& options,
                       const SparseMatrix* graph) {
  Call call(context_, options);
  Model model =
      fit_model(call.job(), checked_inputs(call.job(), samples, std::move(targets), graph)).model;
  add_fit(call.finish());
  return model;
}

void SplitScorer::score(const Model& model, const Samples& samples,
                        const std::vector<Index>& rows) {
  require_rows(rows);
  const Subset subset(samples, rows);
  const Stopwatch stopwatch;
  Matrix<double> results = model_results(context_, model, subset.samples());
  predict_seconds_ += stopwatch.seconds();
  splits_.push_back({rows, std::move(results), model.classes(), model.thresholds()});
}

void SplitScorer::score_transduction(const Samples& samples, const Options& options,
                                     const SparseMatrix* graph, const std::vector<Index>& hidden,
                                     Workspaces& workspaces) {
  require_rows(hidden);
  Call call(context_, options);
  const FitInputs inputs = checked_inputs(call.job(), samples, hiding(truth_, hidden), graph);
  const ModelFit fit = fit_model(call.job(), inputs, {true, for_rows_alone, &workspaces});
  splits_.push_back(
      {hidden, take(fit.results.all, hidden), fit.model.classes(), fit.model.thresholds()});
  add_fit(call.finish());
}

bool SplitScorer::score_shared_folds(const Samples& samples, const Options& options,
                                     const Folds& folds) {
  Call call(context_, options);
  if (!can_share_folds(call.job(), samples, truth_, std::ssize(folds))) return false;
  const FitInputs inputs = checked_inputs(call.job(), samples, truth_, nullptr);
  double predict_seconds = 0;
  ScoreList scores;
  try {
    scores = shared_fold_scores(call.job(), inputs.samples, truth_, folds, predict_seconds);
  } catch (const OptionError& error) {
    if (error.message().code != MessageCode::needs_all_rows) throw;
    return false;
  }
  add_fit(call.finish());
  fit_seconds_ -= predict_seconds;
  predict_seconds_ += predict_seconds;
  for (std::size_t k = 0; k < folds.size(); ++k)
    splits_.push_back({folds[k], std::move(scores[k]), truth_.classes().names});
  return true;
}

void SplitScorer::keep_fair_labels() {
  const std::vector<Index> all = scored_rows(splits_);
  const std::size_t n_fair = fair_positions(truth_, all).size();
  if (n_fair == 0 || n_fair == all.size()) return;
  note(summary_, "Labels that were chosen or picked are no fair test, and are not scored.");
  for (ScoredSplit& split : splits_) {
    const std::vector<Index> kept = fair_positions(truth_, split.rows);
    split.rows = take(split.rows, kept);
    split.results = take(split.results, kept);
  }
}

Evaluation SplitScorer::result() const {
  const std::vector<Index> rows = scored_rows(splits_);
  Summary summary = summary_;
  if (fair_positions(truth_, rows).size() < rows.size()) {
    warn(summary, {}, phrase("labels that were chosen or picked speak for no other rows"),
         {phrase("score the rows that suggest draws with {}", option("random"))});
  }
  if (std::ranges::any_of(rows, [&](Index row) { return truth_.provenance_of(row).weight != 1; }))
    note(summary, "Each row counts by its ulmus_weight.");
  std::vector<ScoredSplit> scored = splits_;
  std::erase_if(scored, [](const ScoredSplit& split) { return split.rows.empty(); });
  const auto n_splits = static_cast<double>(splits_.size());
  return {kind_of(truth_.task()).score(truth_, scored),
          std::ssize(rows),
          std::ssize(scored),
          fit_seconds_ / n_splits,
          predict_seconds_ / n_splits,
          std::move(summary)};
}

void SplitScorer::add_fit(const Summary& summary) {
  fit_seconds_ += summary.seconds;
  for (const Message& message : summary.messages) {
    if (message.is_warning()) add_once(message, summary_);
  }
}

}  // namespace ulmus
