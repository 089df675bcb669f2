#pragma once

#include <memory>
#include <string>
#include <vector>

#include "auto/workspaces.hpp"
#include "trust/metrics.hpp"

namespace ulmus {

// Fits and scores split after split, and keeps the times and warnings.
class SplitScorer {
 public:
  // `truth` must outlive it.
  SplitScorer(const Context& context, const Targets& truth)
      : context_(without_progress(context)), metrics_(MetricAccumulator::of(truth)) {}

  Model fit(const Samples& samples, const Targets& targets, const Options& options,
            const SparseMatrix* graph);

  // Scores the model on these rows of the truth.
  void score(const Model& model, const Samples& samples, const std::vector<Index>& rows);

  // Labels the `hidden` rows from the others, and scores them. The `workspaces` are for these
  // samples and this graph.
  void score_transduction(const Samples& samples, const Targets& targets, const Options& options,
                          const SparseMatrix* graph, const std::vector<Index>& hidden,
                          Workspaces& workspaces);

  // Scores all folds in one pass over the rows. False if that is not possible.
  bool score_shared_folds(const Samples& samples, const Targets& targets, const Options& options,
                          const std::vector<std::vector<Index>>& folds);

  Evaluation result() const;

 private:
  void add_split(const std::vector<Index>& rows, const Matrix<double>& results,
                 const std::vector<std::string>& classes);
  void add_fit(const Summary& summary);

  Context context_;
  std::unique_ptr<MetricAccumulator> metrics_;
  Index n_splits_ = 0;
  Summary fits_;
  double predict_seconds_ = 0;
};

}  // namespace ulmus
