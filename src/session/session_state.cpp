#include "session/session_state.hpp"

#include <algorithm>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "suggest/design.hpp"
#include "suggest/questions.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

// With a label or none for each row, and every class that a text knows by name.
Labels first_labels(const Samples& samples, Labels labels, const Options& options) {
  validate(options);
  refuse(options.method != Method::automatic, "a session takes no {}", option("method"));
  refuse(!labels.weights.empty(), "a session's labels have no weights");
  if (labels.rows() == 0 && options.task == Task::classify) {
    labels.indices.assign(samples.rows(), unlabeled);
  } else if (labels.rows() == 0) {
    labels.values = Matrix<double>(samples.rows(), std::max<Index>(std::ssize(labels.classes), 1),
                                   not_a_number);
  }
  targets_of(labels, options.task, samples.rows());  // Checks them.
  for (const Column& column : samples.columns()) {
    if (!column.content) continue;
    for (const std::string& name : column.content->named_classes) {
      if (std::ranges::count(labels.classes, name, trimmed) == 0) labels.classes.push_back(name);
    }
  }
  return labels;
}

// p + e, times the correction, for each class that the full fit knows.
void correct(const Snapshot& snapshot, const std::vector<std::string>& classes,
             Matrix<double>& probabilities) {
  const std::vector<Index> known = class_positions(classes, snapshot.fit.model.classes());
  parallel_each(probabilities.rows(), 4096, [&](Index i) {
    const std::span<double> row = probabilities.row(i);
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] += tuning::min_corrected_probability;
      if (known[k] >= 0) row[k] *= snapshot.correction(i, known[k]);
    }
    scale_by(1 / sum(row), row);
  });
}

// The probabilities `of_some` classes as those of all, with the labels put back.
Matrix<double> with_labels(const Labels& labels, const std::vector<std::string>& classes,
                           const Matrix<double>& of_some) {
  const Index n_classes = std::ssize(labels.classes);
  Matrix<double> all(labels.rows(), n_classes, of_some.empty() ? ratio(1, n_classes) : 0);
  const std::vector<Index> positions = class_positions(classes, labels.classes);
  for (Index i = 0; i < all.rows(); ++i) {
    if (labels.is_labeled(i)) {
      std::ranges::fill(all.row(i), 0);
      all(i, labels.indices[i]) = 1;
    } else {
      for (Index k = 0; k < of_some.cols(); ++k) all(i, positions[k]) = of_some(i, k);
    }
  }
  rule_out(labels.provenance, labels.classes, all);
  return all;
}

// The results of a fit to tags or values, in the columns of later labels. No row is guessed to have
// a tag that came since.
SessionResults later_results(const Labels& labels, const ModelFit* fit) {
  const Index width = labels.values.cols();
  SessionResults results{labels.values, std::vector<double>(labels.classes.size(), 1)};
  if (fit == nullptr || (labels.classes.empty() && fit->results.all.cols() != width))
    return results;
  results.has_guesses = true;
  const std::vector<Index> known = labels.classes.empty()
                                       ? all_indices(width)
                                       : class_positions(labels.classes, fit->model.classes());
  for (Index k = 0; k < std::ssize(labels.classes); ++k) {
    if (known[k] >= 0) results.thresholds[k] = fit->model.thresholds()[known[k]];
  }
  for (Index row = 0; row < labels.rows(); ++row) {
    if (labels.is_labeled(row)) continue;
    for (Index k = 0; k < width; ++k)
      results.all(row, k) = known[k] < 0 ? 0 : fit->results.all(row, known[k]);
  }
  return results;
}

}  // namespace

SessionState::SessionState(const Context& context, const Samples& samples, const Labels& labels,
                           const Options& options, NewClasses new_classes,
                           RowSearch::CellText cell_text)
    : context_(context),
      answers_(first_labels(samples, labels, options), options.task, new_classes),
      rows_({context, options, summary_}, samples, answers_.labels()),
      search_(rows_, std::move(cell_text)),
      refitter_(context, rows_) {}

void SessionState::answer(Index row, const std::optional<std::string>& label) {
  answers_.set(row, label);
  ++n_edits_;
  if (quick_) quick_->is_current = false;
}

void SessionState::rename(const std::string& old, const std::string& name) {
  if (rows_.options().task == Task::classify &&
      std::ranges::any_of(rows_.samples().columns(), knows_class_names)) {
    refuse_renaming();
  }
  answers_.rename(old, name);
  ++n_edits_;
  if (quick_) quick_->is_current = false;
}

const SessionState::Quick& SessionState::quick(const Job& job, const Snapshot* latest) {
  const Index group = latest != nullptr ? latest->group : 0;
  if (!quick_ || quick_->group != group) {
    QuickFit fit(job, rows_.workspace(group));
    Matrix<float> view = node_view(job, fit);
    quick_.emplace(Quick{group, std::move(fit), std::move(view)});
  }
  if (!quick_->is_current && rows_.options().task == Task::classify) {
    quick_->labels = rows_.named(group, answers_.labels());
    quick_->fit.follow(job, quick_->labels.targets);
    quick_->is_current = true;
  }
  return *quick_;
}

std::vector<Index> SessionState::informative_rows(const Job& job, const Labels& labels,
                                                  const std::vector<Index>& open,
                                                  const std::vector<Index>& passed, Index count,
                                                  Random& random) {
  const std::shared_ptr<const Snapshot> latest = refitter_.latest();
  if (job.options.task != Task::classify) {
    std::vector<Index> known =
        indices_where(labels.rows(), [&](Index row) { return labels.is_labeled(row); });
    known.insert(known.end(), passed.begin(), passed.end());
    return designed_rows(context_, rows_.workspace(latest ? latest->group : 0).graph(job, 0),
                         latest ? &latest->fit : nullptr, open, known, count, random);
  }
  const Quick& current = quick(job, latest.get());
  const Nodes& nodes = current.fit.graph().nodes;
  std::vector<Index> passed_nodes = take(nodes.node_of, passed);
  std::ranges::sort(passed_nodes);
  const std::vector<Index> row_of = first_rows_among(nodes, open);
  const std::vector<Index> others =
      indices_where(std::ssize(row_of), [&](Index node) { return row_of[node] < 0; });
  return take(row_of, next_questions(context_, current.fit, current.view, passed_nodes,
                                     count_own_rows(labels), count, random, others));
}

std::vector<Index> SessionState::suggest(Index count, Selection selection,
                                         std::vector<Index> passed,
                                         const std::vector<Index>* among) {
  const Call call(context_, rows_.options());
  const Labels labels = answers_.labels();
  std::ranges::copy(rows_without_content(rows_.samples()), std::back_inserter(passed));
  for (Index row = 0; row < std::ssize(labels.provenance); ++row) {
    if (labels.is_labeled(row) && is_from_grid(labels.provenance[row])) passed.push_back(row);
  }
  std::ranges::sort(passed);
  std::vector<Index> open =
      without(among != nullptr ? *among : all_indices(count_own_rows(labels)), passed);
  std::erase_if(open, [&](Index row) { return labels.is_labeled(row); });
  Random random(rows_.options().seed, Stream::suggestions, labels.rows() - open.size());

  std::vector<Index> rows;
  if (selection == Selection::informative) {
    rows = informative_rows(call.job(), labels, open, passed, count, random);
    std::vector<Index> sorted = rows;
    std::ranges::sort(sorted);
    open = without(open, sorted);  // Copies of answered rows, if any are still needed.
  }
  open = random.sample(open, count - std::ssize(rows));
  random.shuffle(open);
  rows.insert(rows.end(), open.begin(), open.end());
  return rows;
}

std::vector<Index> SessionState::nearest(Index row, std::vector<Index> among) {
  const Call call(context_, rows_.options());
  const Quick& current = quick(call.job(), refitter_.latest().get());
  const std::vector<Index>& node_of = current.fit.graph().nodes.node_of;
  const std::vector<float> gaps = transformed(node_of, [&](Index node) {
    return squared_distance<float>(current.view.row(node_of[row]), current.view.row(node));
  });
  std::ranges::stable_sort(among, {},
                           [&](Index other) { return std::pair(other != row, gaps[other]); });
  return among;
}

std::vector<Index> SessionState::likeliest(std::span<const Reading> read,
                                           const std::string& description, Index count,
                                           std::vector<Index> passed) {
  const Call call(context_, rows_.options());
  if (!finder_) {
    finder_.emplace(call.job(), rows_.groups(),
                    [&](Index group) -> const Workspace& { return rows_.workspace(group); });
  }
  std::ranges::copy(rows_without_content(rows_.samples()), std::back_inserter(passed));
  std::ranges::copy(earlier_rows(answers_.labels()), std::back_inserter(passed));
  return finder_->likeliest(call.job(), read, description, count, passed);
}

FindingProgress SessionState::finding_progress(std::span<const Reading> read, double recall) {
  return own_progress(rows_.samples(), count_own_rows(answers_.labels()), read, recall);
}

SessionResults SessionState::results() {
  const Labels labels = answers_.labels();
  if (rows_.options().task == Task::classify) return {class_probabilities(labels), {}, can_fit()};
  const std::shared_ptr<const Snapshot> latest = refitter_.latest();
  return later_results(labels, latest && can_fit() ? &latest->fit : nullptr);
}

Matrix<double> SessionState::class_probabilities(const Labels& labels) {
  const std::shared_ptr<const Snapshot> latest = refitter_.latest();
  if (latest && answers_.n_changed_since(latest->answers) == 0)
    return with_labels(labels, latest->fit.model.classes(), latest->fit.results.all);

  const Call call(context_, rows_.options());
  const Quick& current = quick(call.job(), latest.get());
  if (current.fit.probabilities().empty()) return with_labels(labels, {}, {});
  const std::vector<std::string>& classes = current.labels.targets.classes().names;
  Matrix<double> probabilities = quick_probabilities(current.fit, current.labels);
  if (latest) correct(*latest, classes, probabilities);
  return with_labels(labels, classes, probabilities);
}

bool SessionState::can_fit() const {
  const Task task = rows_.options().task;
  if (task == Task::regress) return answers_.n_labeled() >= 2;
  return answers_.n_labeled_classes() >= (task == Task::classify ? 2 : 1) ||
         std::ranges::any_of(rows_.samples().columns(), knows_class_names);
}

bool SessionState::needs_refit() const {
  const std::shared_ptr<const Snapshot> latest = refitter_.latest();
  const Index n_labeled = answers_.n_labeled();
  const Index lag = latest ? answers_.n_changed_since(latest->answers) : n_labeled;
  if (rows_.options().task != Task::classify) return can_fit() && (!latest || lag > 0);
  return can_fit() && lag > tuning::min_refit_lag &&
         ratio(lag, n_labeled) > tuning::refit_lag_share;
}

std::shared_ptr<const Snapshot> SessionState::refit(const RecipeEdit& edit) {
  refitter_.cancel();
  auto snapshot = std::make_shared<const Snapshot>(rows_.snapshot(context_, answers_, edit, false));
  refitter_.set_latest(snapshot);
  return snapshot;
}

void SessionState::refit_in_background(bool with_outlook) {
  if (can_fit()) refitter_.request(answers_, with_outlook);
}

}  // namespace ulmus
