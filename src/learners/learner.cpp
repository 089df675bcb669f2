#include "learners/learner.hpp"

#include "core/arrays.hpp"

namespace ulmus {

Matrix<double> InductiveLearner::scores(const Job& job, const Targets& targets,
                                        const ScoreList& /*earlier*/) const {
  return combined_outputs(job.context, fit(job, targets).predictor, inputs());
}

ScoreList all_scores(const Job& job, const Learners& learners, const Targets& targets) {
  ScoreList scores;
  for (const auto& learner : learners) scores.push_back(learner->scores(job, targets, scores));
  return scores;
}

OutOfFold out_of_fold(const Job& job, const Learners& learners, const Targets& targets,
                      const std::vector<std::vector<Index>>& folds) {
  OutOfFold result{.scores = ScoreList(learners.size(), Matrix<double>(0, targets.n_outputs()))};
  Progress progress(job.context, "Cross-validating", std::ssize(folds));
  const Context quiet = without_progress(job.context);
  for (const std::vector<Index>& fold : folds) {
    const ScoreList scores =
        all_scores({quiet, job.options, job.summary}, learners, hiding(targets, fold));
    result.rows.insert(result.rows.end(), fold.begin(), fold.end());
    for (std::size_t k = 0; k < scores.size(); ++k)
      append_rows(take(scores[k], fold), result.scores[k]);
    progress.advance();
  }
  return result;
}

OutOfFold out_of_fold(const Job& job, std::unique_ptr<const Learner> learner,
                      const Targets& targets, const std::vector<std::vector<Index>>& folds) {
  Learners alone;
  alone.push_back(std::move(learner));
  return out_of_fold(job, alone, targets, folds);
}

Index count_errors(const Targets& targets, std::span<const Index> rows,
                   const Matrix<double>& scores) {
  const auto of_classes = [&](const ClassTargets& classes) {
    Index count = 0;
    for (Index i = 0; i < scores.rows(); ++i) {
      if (argmax(scores.row(i)) != classes.indices[rows[i]]) ++count;
    }
    return count;
  };
  return match(targets.kind, of_classes, [](const ValueTargets& /*values*/) { return Index{0}; });
}

}  // namespace ulmus
