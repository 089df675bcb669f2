#include "auto/self_training.hpp"

#include <algorithm>
#include <cmath>

#include "auto/infer.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/nodes.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"
#include "trust/splits.hpp"
#include "trust/tag_calibration.hpp"

namespace ulmus {
namespace {

// Ridge regression on one set of rows, for any number of targets.
class LinearStudent {
 public:
  explicit LinearStudent(const RowSource& inputs)
      : mean_(mean_row(inputs)), x_(materialize<double>(inputs)) {
    for (Index i = 0; i < x_.rows(); ++i) axpy<double>(-1, mean_, x_.row(i));
    gram_ = product<double>(x_, Op::transpose, x_, Op::plain);
  }

  Predictor fit(const Matrix<double>& targets) const {
    const double mean_square = trace(gram_) * ratio(1, x_.rows());
    Term term{.name = "linear", .bias = mean_row(MatrixRows<double>(targets))};
    term.slopes =
        solve_with_ridge(gram_, mean_square > 0 ? tuning::student_ridge_share * mean_square : 1,
                         product<double>(x_, Op::transpose, targets, Op::plain));
    gemv(term.slopes, Op::transpose, mean_, term.bias, -1, 1);
    return {{std::move(term)}};
  }

 private:
  std::vector<double> mean_;
  Matrix<double> x_;
  Matrix<double> gram_;
};

// Rows to hold out, and the labels that may predict them.
struct TaughtFold {
  std::vector<Index> rows;
  Targets known;
};

// Only the first of some labelled copies is held out, and the others are hidden with it.
std::vector<TaughtFold> taught_folds(const Job& job, const MappedRows& rows,
                                     const NamedLabels& labels) {
  const Targets given = labels.without_names();
  const std::vector<Index> labeled = labeled_rows(given);
  const Nodes nodes = merge_copies(SelectedRows(rows.features(), labeled));
  const std::vector<Index> first_rows = take(labeled, nodes.first_row);
  const Index count = std::clamp(tuning::taught_labels / std::ssize(labeled), usual_fold_count,
                                 tuning::max_taught_folds);
  std::vector<TaughtFold> folds;
  for (std::vector<Index>& fold :
       inner_folds(hiding(given, without(labeled, first_rows)), job.options.seed, count)) {
    const std::vector<Index> copies =
        take(labeled, indices_where(std::ssize(labeled), [&](Index i) {
               return std::ranges::binary_search(fold, first_rows[nodes.node_of[i]]);
             }));
    folds.push_back({std::move(fold), known_without(labels.targets, copies)});
  }
  return folds;
}

// The options that make a kernel ELM with this one's width and ridge, and so search for neither.
Options settled_options(Options options, const Predictor& kernel_elm) {
  options.kernel_width = std::sqrt(0.5 / kernel_elm.bodies<Network>().at(0)->layer.gamma);
  options.C = {kernel_elm.c.value()};
  return options;
}

double tags_log_loss(const Job& job, const Targets& targets, HeldOut held_out) {
  calibrate_tags(job, targets, held_out, held_out.results).apply(held_out.results);
  double loss = 0;
  for (Index i = 0; i < held_out.results.rows(); ++i) {
    for (Index k = 0; k < held_out.results.cols(); ++k) {
      const double has_tag = held_out.results(i, k);
      loss -= std::log(targets.values()(held_out.rows[i], k) == 1 ? has_tag : 1 - has_tag);
    }
  }
  return loss;
}

}  // namespace

GroupFit self_trained(const Job& job, const Elm& elm, const MappedRows& rows,
                      const NamedLabels& labels, GroupFit teacher) {
  const Targets& targets = labels.targets;
  const Index n_labels = std::ssize(labeled_rows(targets)) - std::ssize(labels.names);
  if (n_labels < tuning::min_taught_labels ||
      n_labels > std::min(tuning::max_held_out, std::ssize(unlabeled_rows(targets))))
    return teacher;
  const std::vector<TaughtFold> folds = taught_folds(job, rows, labels);
  const HeldOut tested = labels.without_names(teacher.results).held_out;
  if (folds.empty() || tested.rows.empty()) return teacher;

  Summary unreported;
  const Context context = without_progress(job.context);
  const Options options = settled_options(job.options, teacher.predictor);
  const Job quiet{context, options, unreported};
  const std::vector<Index> sample = labeled_and_sample(job, targets, tuning::max_taught_rows);
  const SelectedRows inputs(rows.inputs(), sample);
  const Calibration calibration =
      calibrate_tags(quiet, targets, tested,
                     take(predictor_outputs(context, teacher.predictor, inputs),
                          unlabeled_rows(take(targets, sample))));
  const LinearStudent student(inputs);
  const auto student_of = [&](const Predictor& predictor, const Targets& known) {
    Matrix<double> probabilities = predictor_outputs(context, predictor, inputs);
    calibration.apply(probabilities);
    const Targets sampled = take(known, sample);
    const std::vector<Index> labeled = labeled_rows(sampled);
    put_rows(given_results(sampled, labeled), labeled, probabilities);
    return student.fit(probabilities);
  };

  HeldOut of_teachers;
  HeldOut of_students;
  for (const auto& [held, known] : folds) {
    const Predictor predictor = fit_elm(quiet, elm, {rows.inputs()}, known).predictor;
    const SelectedRows unseen(rows.inputs(), held);
    append_rows(predictor_outputs(context, predictor, unseen), of_teachers.results);
    append_rows(predictor_outputs(context, student_of(predictor, known), unseen),
                of_students.results);
    std::ranges::copy(held, std::back_inserter(of_students.rows));
  }
  of_teachers.rows = of_students.rows;
  if (!(tags_log_loss(quiet, targets, of_students) < tags_log_loss(quiet, targets, of_teachers))) {
    job.detail("A linear model of the kernel ELM's tags for all rows did no better.");
    return teacher;
  }
  job.detail("A linear model learned the kernel ELM's tags for all rows, and takes its place.");
  return {student_of(teacher.predictor, targets), {.held_out = std::move(of_students)}};
}

}  // namespace ulmus
