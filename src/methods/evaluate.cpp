#include "ulmus/evaluate.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "core/sparse.hpp"
#include "core/subset.hpp"
#include "core/text.hpp"
#include "methods/preparation.hpp"
#include "methods/shared_folds.hpp"
#include "trust/metrics.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

void check_protocol(const Protocol& protocol, bool has_test) {
  const auto refuse = [](bool wrong, std::string_view message) {
    if (wrong) fail<OptionError>("{}", message);
  };
  const auto outside = [](std::optional<double> share) {
    return share && !(*share > 0 && *share < 1);
  };
  refuse(protocol.folds < 2, "--folds must be at least 2");
  refuse(protocol.repeats < 1, "--repeats must be at least 1");
  refuse(outside(protocol.holdout), "--holdout must be between 0 and 1");
  refuse(outside(protocol.labeled_share), "--labeled-share must be between 0 and 1");
  refuse(protocol.labels_per_class.value_or(1) < 1, "--labels-per-class must be at least 1");
  refuse(protocol.labels_per_class && protocol.labeled_share,
         "give --labels-per-class or --labeled-share, not both");
  refuse(
      (protocol.holdout && has_test) || (protocol.transductive && (protocol.holdout || has_test)),
      "give only one of --holdout, --test and --transductive");
  refuse(protocol.transductive && !protocol.labels_per_class && !protocol.labeled_share,
         "--transductive scores hidden labels; add --labels-per-class or --labeled-share");
}

// The labelled rows whose labels the protocol keeps from the fit.
std::vector<Index> rows_to_hide(const Labels& labels, const Protocol& protocol, Random& random) {
  if (!protocol.labels_per_class && !protocol.labeled_share) return {};
  return without(labeled_rows(labels),
                 protocol.labels_per_class
                     ? rows_per_class(labels, *protocol.labels_per_class, random)
                     : stratified_share(labels, *protocol.labeled_share, 1, 0, random));
}

// Fits and scores split after split.
class Examiner {
 public:
  Examiner(const Context& context, const Labels& truth)
      : context_(without_progress(context)), scorecard_(truth) {}

  Model train(const Samples& samples, const Labels& labels, const Options& options,
              const SparseMatrix* graph) {
    const Fit fitted = fit(context_, samples, labels, options, graph);
    record(fitted.summary);
    return fitted.model;
  }

  void test(const Model& model, const Samples& samples, const std::vector<Index>& rows) {
    require_rows(rows);
    const Subset subset(samples, rows);
    const Stopwatch stopwatch;
    const Matrix<double> results = model.classes().empty()
                                       ? model.predict_values(subset.samples(), context_)
                                       : model.predict_proba(subset.samples(), context_);
    predict_seconds_ += stopwatch.seconds();
    scorecard_.add(rows, results, model.classes());
  }

  void transduce(const Samples& samples, const Labels& labels, const Options& options,
                 const SparseMatrix* graph, const std::vector<Index>& hidden) {
    require_rows(hidden);
    const Labeling result = label(context_, samples, hiding(labels, hidden), options, graph);
    record(result.summary);
    scorecard_.add(hidden, take(result.transduction, hidden), result.model.classes());
  }

  // All folds at once, if that is possible.
  bool share_folds(const Samples& samples, const Labels& labels, const Options& options,
                   const std::vector<std::vector<Index>>& folds) {
    const Stopwatch stopwatch;
    const ThreadScope threads(context_);
    Summary summary;
    const Job job{context_, options, summary};
    if (!can_share_folds(job, samples, labels, std::ssize(folds))) return false;
    double seconds = 0;
    std::vector<Matrix<double>> scores;
    try {
      scores = shared_fold_scores(job, samples, labels, folds, seconds);
    } catch (const OptionError&) {
      return false;  // C is too large for sums, and needs the rows.
    }
    summary.seconds = stopwatch.seconds() - seconds;
    record(summary);
    predict_seconds_ += seconds;
    for (std::size_t k = 0; k < folds.size(); ++k)
      scorecard_.add(folds[k], scores[k], labels.classes);
    return true;
  }

  Evaluation result() const {
    Evaluation evaluation = scorecard_.result();
    evaluation.fit_seconds = fit_seconds_ / static_cast<double>(evaluation.n_splits);
    evaluation.predict_seconds = predict_seconds_ / static_cast<double>(evaluation.n_splits);
    for (const std::string& warning : warnings_) Job::add_once(evaluation.warnings, warning);
    return evaluation;
  }

 private:
  static void require_rows(const std::vector<Index>& rows) {
    if (rows.empty()) fail("no labelled row is left to score");
  }

  void record(const Summary& summary) {
    fit_seconds_ += summary.seconds;
    warnings_.insert(warnings_.end(), summary.warnings.begin(), summary.warnings.end());
  }

  Context context_;
  MetricAccumulator scorecard_;
  double fit_seconds_ = 0;
  double predict_seconds_ = 0;
  std::vector<std::string> warnings_;
};

// The rows that each split takes out of the training.
std::vector<std::vector<Index>> test_parts(const Labels& labels, const Protocol& protocol,
                                           bool trains_on_all, std::uint64_t seed) {
  Random random(seed, Stream::splits);
  if (trains_on_all) return {{}};
  if (protocol.holdout) return {stratified_share(labels, *protocol.holdout, 0, 1, random)};
  return stratified_folds(labels, protocol.folds, random);
}

}  // namespace

Evaluation evaluate(const Context& context, const Samples& samples, const Labels& labels,
                    const Options& options, const Protocol& protocol, const TestSet* test,
                    const SparseMatrix* graph) {
  validate(options);
  check_protocol(protocol, test != nullptr);
  if (options.task == Task::regress && protocol.labels_per_class) {
    fail<OptionError>("a regression has no classes; use --labeled-share");
  }
  const Labels truth = usable_labels(labels, options.task, samples.rows());
  check_graph(graph, options, samples.rows());
  if (test != nullptr) check_labels(test->labels, options.task, test->samples.rows());
  Examiner examiner(context, test != nullptr ? test->labels : truth);
  const bool trains_on_all = test != nullptr || protocol.transductive;
  const Index n_parts = std::ssize(test_parts(truth, protocol, trains_on_all, options.seed));
  Progress progress(context, "Evaluating", protocol.repeats * n_parts);

  for (Index repeat = 0; repeat < protocol.repeats; ++repeat) {
    Options run = options;
    run.seed += repeat;
    Random random(run.seed, Stream::kept_labels);
    const auto parts = test_parts(truth, protocol, trains_on_all, run.seed);
    const bool plain_folds = n_parts > 1 && !protocol.labels_per_class && !protocol.labeled_share;
    if (plain_folds && examiner.share_folds(samples, truth, run, parts)) {
      progress.advance(n_parts);
      continue;
    }
    for (const std::vector<Index>& part : parts) {
      const std::vector<Index> rows = without(all_indices(samples.rows()), part);
      const Subset training(samples, rows);
      const Labels known = take(truth, rows);
      const std::vector<Index> hidden = rows_to_hide(known, protocol, random);
      const SparseMatrix own_graph = graph != nullptr ? submatrix(*graph, rows) : SparseMatrix();
      const SparseMatrix* given = graph != nullptr ? &own_graph : nullptr;
      if (protocol.transductive) {
        examiner.transduce(samples, known, run, given, hidden);
      } else {
        const Model model = examiner.train(training.samples(), hiding(known, hidden), run, given);
        examiner.test(model, test != nullptr ? test->samples : samples,
                      test != nullptr ? labeled_rows(test->labels) : part);
      }
      progress.advance();
    }
  }
  return examiner.result();
}

Evaluation evaluate(const Context& context, const Model& model, const TestSet& test) {
  check_labels(test.labels, model.options().task, test.samples.rows());
  Examiner examiner(context, test.labels);
  examiner.test(model, test.samples, labeled_rows(test.labels));
  return examiner.result();
}

}  // namespace ulmus
