#include "learners/elm/shared_folds.hpp"

#include <mutex>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/options.hpp"
#include "features/input_map.hpp"
#include "learners/elm/elm.hpp"
#include "learners/elm/output_weights.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Each fold's sums and their total, in each precision that is asked for.
class FoldSums {
 public:
  FoldSums(const Context& context, const RowSource& inputs, const Targets& targets,
           const Folds& folds)
      : context_(context), inputs_(inputs), targets_(targets), folds_(folds) {}

  NormalEquations without_fold(Index fold, const HiddenLayer& layer, bool float64) {
    std::vector<NormalEquations>& sums = sums_[float64 ? 1 : 0];
    if (const std::scoped_lock lock(mutex_); sums.empty()) sums = compute(layer, float64);
    NormalEquations rest = sums.back();
    add_sums(-1, sums[fold], rest);
    return rest;
  }

 private:
  std::vector<NormalEquations> compute(const HiddenLayer& layer, bool float64) const {
    std::vector<NormalEquations> sums;
    NormalEquations total;
    for (const std::vector<Index>& fold : folds_) {
      const Targets targets = take(targets_, fold);
      const SelectedRows inputs(inputs_, fold);
      sums.push_back(
          accumulate(context_, {layer, inputs, TargetRows(targets), targets.weights}, float64));
      add_sums(1, sums.back(), total);
    }
    sums.push_back(std::move(total));
    return sums;
  }

  const Context& context_;
  const RowSource& inputs_;
  const Targets& targets_;
  const Folds& folds_;
  std::mutex mutex_;
  std::array<std::vector<NormalEquations>, 2> sums_;
};

class TrainingRows final : public WholeData {
 public:
  TrainingRows(FoldSums& sums, Index fold, Index n_rows)
      : sums_(sums), fold_(fold), n_rows_(n_rows) {}
  Index rows() const override { return n_rows_; }
  NormalEquations sums(const HiddenLayer& layer, Goal /*goal*/, bool float64) override {
    return sums_.without_fold(fold_, layer, float64);
  }

 private:
  FoldSums& sums_;
  Index fold_;
  Index n_rows_;
};

bool has_gaps(const Samples& samples) {
  const EncodedRows encoded(samples, samples.columns());
  return std::ranges::any_of(mean_row(encoded), [](double mean) { return std::isnan(mean); });
}

}  // namespace

bool can_share_folds(const Job& job, const Samples& samples, const Targets& targets,
                     Index n_folds) {
  const Options& options = job.options;
  const LayerShape shape = layer_shape(options, usual_layer);
  return options.method == Method::elm && options.task == Task::classify &&
         (options.scale == Scale::none || options.scale == Scale::unit_norm) &&
         !options.n_components && !is_radial(shape.activation) &&
         options.ensemble == Ensemble::none && options.class_weight == ClassWeight::none &&
         std::ssize(labeled_rows(targets)) >= 4 * shape.n_hidden &&
         std::ranges::none_of(stratum_sizes(targets), [](Index size) { return size < 2; }) &&
         bytes_of<double>((2 * n_folds + 4 * thread_count()) * shape.n_hidden, shape.n_hidden) <
             memory_budget(job.context) / 2 &&
         std::ranges::none_of(samples.columns(), has_content) && !has_gaps(samples);
}

ScoreList shared_fold_scores(const Job& job, const Samples& samples, const Targets& targets,
                             const Folds& folds, double& predict_seconds) {
  const InputMap map = fit_input_map(job, samples, targets.weights, {});
  const MappedRows rows(samples, map);
  FoldSums sums(job.context, rows.inputs(), targets, folds);
  std::vector<Predictor> predictors(folds.size());
  const Context quiet = without_progress(job.context);
  const auto fit_fold = [&](const Context& context, Index fold) {
    const std::vector<Index> training = without(labeled_rows(targets), folds[fold]);
    const std::vector<Index> validation_rows = draw_validation_rows(training, job.options);
    TrainingRows whole(sums, fold, std::ssize(training));
    Summary unused;
    const SelectedRows sample(rows.inputs(), validation_rows);
    const Elm elm{{layer_shape(job.options, usual_layer)}};
    predictors[fold] = fit_elm({context, job.options, unused}, elm, {sample, &whole},
                               take(targets, validation_rows))
                           .predictor;
  };
  // The first fit forms the sums, on all threads. The others are too small to share one.
  fit_fold(quiet, 0);
  parallel_each(std::ssize(folds) - 1, 1,
                [&](Index fold) { fit_fold({.max_memory = quiet.max_memory}, fold + 1); });
  const Stopwatch stopwatch;
  ScoreList scores;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    scores.push_back(
        predictor_outputs(quiet, predictors[fold], SelectedRows(rows.inputs(), folds[fold])));
    softmax_rows(predictors[fold].inverse_temperature, scores.back());
  }
  predict_seconds += stopwatch.seconds();
  return scores;
}

}  // namespace ulmus
