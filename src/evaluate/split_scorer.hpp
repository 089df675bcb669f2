#pragma once

#include <vector>

#include "fit/fit_model.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {

// Fits and scores split after split, and keeps the times and warnings.
class SplitScorer {
 public:
  // `truth` must outlive it.
  SplitScorer(const Context& context, const Targets& truth)
      : context_(without_progress(context)), truth_(truth) {}

  // The model that fit() gives.
  Model fit(const Samples& samples, Targets targets, const Options& options,
            const SparseMatrix* graph);

  // Scores the model on these rows of the truth.
  void score(const Model& model, const Samples& samples, const std::vector<Index>& rows);

  // Scores what label() gives the `hidden` rows of the truth. The `workspaces` are for these
  // samples, options and graph.
  void score_transduction(const Samples& samples, const Options& options, const SparseMatrix* graph,
                          const std::vector<Index>& hidden, Workspaces& workspaces);

  // Scores all folds of the truth in one pass over the rows. False if that is not possible.
  bool score_shared_folds(const Samples& samples, const Options& options, const Folds& folds);

  const std::vector<ScoredSplit>& splits() const { return splits_; }
  // Of all the rows that were scored. It warns if some of their labels are no fair test.
  Evaluation result() const;
  // Drops those from the splits, unless there are no others.
  void keep_fair_labels();

 private:
  void add_fit(const Summary& summary);

  Context context_;
  const Targets& truth_;
  std::vector<ScoredSplit> splits_;
  Summary summary_;
  double fit_seconds_ = 0;
  double predict_seconds_ = 0;
};

}  // namespace ulmus
