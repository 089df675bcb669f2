#include "results/result_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/messages.hpp"
#include "core/subset.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "explain/reasons.hpp"
#include "explain/similar_rows.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "io/output_columns.hpp"
#include "io/registry.hpp"
#include "io/units.hpp"
#include "linalg/kernels.hpp"
#include "model/model_data.hpp"
#include "results/sorted_files.hpp"
#include "schema/file_contents.hpp"
#include "schema/labels/asked.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/voting.hpp"
#include "trust/acceptance.hpp"
#include "ulmus/folders.hpp"

namespace ulmus {
namespace {

bool is_given(const Labels* labels, Index row) {
  return labels != nullptr && labels->is_labeled(row);
}

// The interval of a given value is that value alone, and an outlier has none.
void add_interval_columns(const Intervals& intervals, const Matrix<double>& results,
                          const Labels* labels, std::vector<OutputColumn>& columns) {
  for (Index j = 0; j < results.cols(); ++j) {
    for (const auto& [name, bounds] :
         {std::pair("ulmus_lower", &intervals.lower), std::pair("ulmus_upper", &intervals.upper)}) {
      OutputColumn column{output_name(name, j)};
      for (Index row = 0; row < results.rows(); ++row) {
        const double bound = (is_given(labels, row) ? results : *bounds)(row, j);
        column.numbers.push_back(std::isfinite(bound) ? bound : not_a_number);
      }
      columns.push_back(std::move(column));
    }
  }
}

std::string label_text(const Targets& targets, Index row) {
  return kind_of(targets.task()).text(given_results(targets, {&row, 1}).flat(), {targets.names()});
}

std::string row_title(const Dataset& data, Index row) {
  const auto place = data.joined_cells ? data.joined_cells->place_elsewhere(row, {}) : std::nullopt;
  if (!place) return fmt::format("row {}", data.table.position(row) + 1);
  return fmt::format("{} of {}", place_text(*place), printable(place->file));
}

// Beside 0.25, the cell 0.50 is the class 0.5. But 2.10 is not 2.1 if it is a class itself.
bool spells_class(std::string_view cell, char decimal, const std::string& name,
                  const std::vector<std::string>& classes) {
  const std::string code = code_text(cell, decimal);
  return spelling_key(code) == spelling_key(name) ||
         (canonical(cell, decimal) == name && std::ranges::count(classes, code) == 0);
}

bool spells_label(std::string_view cell, char decimal, const std::string& label,
                  const Targets& given) {
  if (given.task() == Task::multilabel)
    return !cell.empty() &&
           answer_keys(std::string(cell), given.task()) == answer_keys(label, given.task());
  if (given.task() == Task::classify)
    return spells_class(cell, decimal, label, given.classes().names);
  const std::optional<Quantity> quantity = cell_quantity(cell, decimal);
  return (quantity ? quantity->value : cell_number(cell, decimal)) == parse_double(label);
}

// The labels that the target column lacks, or has otherwise; empty for the other rows. `columns`
// gets how they were asked for, and the labels too if the table has no such column.
std::vector<std::string> add_answers(const Table& table, const Labels& labels, Task task,
                                     std::vector<OutputColumn>& columns) {
  const Targets given = targets_of(labels, task, labels.rows());
  std::vector<std::string> answers(table.rows());
  for (Index row = 0; row < table.rows(); ++row) {
    if (!labels.is_labeled(row)) continue;
    const std::string label = label_text(given, row);
    if (!table.target_column || !spells_label(table.text->cell(row, *table.target_column),
                                              table.dialect.decimal, label, given))
      answers[row] = label;
  }
  std::vector<OutputColumn> asked = asked_columns(
      transformed(all_indices(table.rows()), [&](Index row) { return given.provenance_of(row); }));
  for (Index row = 0; row < table.rows(); ++row) {
    if (!labels.is_labeled(row)) asked[0].texts[row].clear();
  }
  columns.insert(columns.end(), asked.begin(), asked.end());
  if (table.target_column) return answers;
  std::vector<std::string> names = table.names();
  names.push_back(answers_title(labels));
  columns.push_back(labels_column(distinct_names(names).back(), std::move(answers), task));
  return {};
}

void note_importance(const std::vector<Column>& columns, const std::vector<double>& importance,
                     Summary& summary) {
  constexpr std::size_t n_noted = 8;
  std::vector<Index> order =
      indices_where(std::ssize(columns), [&](Index j) { return importance[j] > 0; });
  if (order.size() < 2) return;
  std::ranges::stable_sort(order, std::greater(), [&](Index j) { return importance[j]; });
  const double total = sum(importance);
  std::string most;
  std::string others;
  for (std::size_t k = 0; k < order.size(); ++k) {
    std::string& text = k < n_noted ? most : others;
    text += fmt::format("{}{} {}%", text.empty() ? "" : ", ",
                        printable(column_title(columns, order[k])),
                        rounded_text(100 * importance[order[k]] / total, 2));
  }
  note(summary, "The columns that count most: {}.", most);
  if (!others.empty())
    add(plain_message(MessageCode::detail, phrase("The other columns: {}.", others)), summary);
}

}  // namespace

void check_extras(const Extras& extras, Task task, const std::filesystem::path& output) {
  if (extras.probabilities) require_support(task, "probabilities");
  if (extras.accept) require_support(task, "accept");
  if (extras.interval) require_support(task, "interval");
  if (extras.accept) check_accepted_rate(*extras.accept);
  refuse(extras.interval && !(*extras.interval > 0 && *extras.interval < 1),
         "{} must be between 0 and 1, such as 0.9", option("interval"));
  refuse((extras.accept || extras.explain || extras.interval) && extension_of(output) == ".npy",
         "a .npy file has no place for the columns of {}; name a .csv file",
         option(extras.accept    ? "accept"
                : extras.explain ? "explain"
                                 : "interval"));
  if (!names_folder(output)) return;
  refuse(task == Task::regress, "a folder of copies needs classes or tags; name a .csv file");
  refuse(extras.probabilities || extras.explain,
         "a folder of copies has no place for the columns of {}; name a .csv file",
         option(extras.explain ? "explain" : "probabilities"));
}

ResultFile::ResultFile(const Context& context, const Model& model, const Extras& extras,
                       const std::filesystem::path& path, TargetColumn target)
    : context_(context),
      model_(model),
      extras_(extras),
      fills_target_(target == TargetColumn::filled),
      path_(path) {
  check_extras(extras, model.options().task, path);
  refuse(model.data().is_clustering && (extras.probabilities || extras.accept || extras.explain),
         "{} needs a model that was fitted to labels, and this one has clusters",
         option(extras.accept    ? "accept"
                : extras.explain ? "explain"
                                 : "probabilities"));
  if (!names_folder(path)) writer_ = open_writer(path);
}

void ResultFile::add(const Dataset& data, const Matrix<double>& results, const Labels* labels,
                     std::span<const Cover> covers, std::vector<OutputColumn> columns) {
  const Samples samples = data.features.samples();
  const std::size_t accepted = columns.size();
  if (extras_.accept) add_acceptance(results, labels, *extras_.accept, covers, columns);
  if (extras_.interval) {
    const Intervals intervals = prediction_intervals(model_, results, *extras_.interval, covers);
    append(intervals.summary, warnings_);
    add_interval_columns(intervals, results, labels, columns);
  }
  if (needs_covers()) columns.push_back(outlier_column(labels, covers));
  if (extras_.explain)
    columns.push_back(reasons(Subset(samples, all_indices(results.rows())).samples(), results));
  if (extras_.explain && labels != nullptr) columns.push_back(likes(data, *labels));
  std::vector<std::string> answers;
  if (fills_target_) answers = add_answers(data.table, *labels, model_.options().task, columns);
  const TargetKind& kind = model_.data().kind();
  const Legend legend = model_.data().legend();
  using Row = std::span<const double>;
  const Results read{results,
                     model_.classes(),
                     extras_.probabilities,
                     model_.data().classifies(),
                     [&](Row row) { return kind.chosen(row, legend); },
                     [&](Row row) { return kind.text(row, legend); },
                     [&](Row row) { return kind.confidence(row, legend); },
                     answers,
                     model_.data().is_clustering};
  if (writer_) return writer_->add(data.table, read, columns);
  input_ = data.table.path;
  check_output_folder(path_, data.table.path);
  files_ = sorted_files(data.table, read, labels,
                        extras_.accept ? columns[accepted].texts : std::span<const std::string>(),
                        on_files_);
}

void ResultFile::add_acceptance(const Matrix<double>& results, const Labels* labels, double rate,
                                std::span<const Cover> covers, std::vector<OutputColumn>& columns) {
  const Acceptance acceptance = accept(model_, results, rate, covers);
  append(acceptance.summary, warnings_);
  const std::vector<Prediction> predictions =
      model_.data().kind().predictions(results, model_.data().legend());
  OutputColumn column{"ulmus_accepted"};
  for (Index row = 0; row < results.rows(); ++row) {
    column.texts.emplace_back(acceptance.accepted[row] || is_given(labels, row) ? "yes" : "no");
    if (is_given(labels, row)) continue;
    const Index k = predictions[row].label;
    ++n_predicted_[k];
    n_accepted_[k] += acceptance.accepted[row] ? 1 : 0;
  }
  columns.push_back(std::move(column));
  if (model_.options().task == Task::multilabel)
    columns.push_back(check_column(acceptance, labels));
}

OutputColumn ResultFile::check_column(const Acceptance& acceptance, const Labels* labels) {
  OutputColumn column{"ulmus_to_check", std::vector<std::string>(acceptance.to_check.size())};
  for (Index row = 0; row < std::ssize(column.texts); ++row) {
    if (is_given(labels, row)) continue;
    const std::vector<std::string> tags = take(model_.classes(), acceptance.to_check[row]);
    column.texts[row] = fmt::to_string(fmt::join(tags, {&tag_separator, 1}));
    n_tags_to_check_ += std::ssize(tags);
  }
  return column;
}

OutputColumn ResultFile::outlier_column(const Labels* labels, std::span<const Cover> covers) {
  OutputColumn column{"ulmus_outlier"};
  for (Index row = 0; row < std::ssize(covers); ++row)
    column.texts.emplace_back(covers[row] == Cover::outlier && !is_given(labels, row) ? "yes"
                                                                                      : "no");
  n_outliers_ += std::ranges::count(column.texts, "yes");
  return column;
}

void ResultFile::take_likes_from(const Dataset& sample, const Labels& labels) {
  sample_ = &sample;
  sample_labels_ = &labels;
}

OutputColumn ResultFile::likes(const Dataset& data, const Labels& labels) const {
  const Dataset& known = sample_ != nullptr ? *sample_ : data;
  const Labels& known_labels = sample_ != nullptr ? *sample_labels_ : labels;
  const std::vector<std::vector<Index>> nearest = nearest_labeled(
      context_, model_, known.features.samples(), known_labels, data.features.samples(),
      [&](Index row) { return known.table.row_at(data.table.position(row)); });
  const Targets targets = targets_of(known_labels, model_.options().task, known_labels.rows());
  OutputColumn column{"ulmus_like"};
  for (const std::vector<Index>& rows : std::span(nearest).first(data.table.rows())) {
    std::string& text = column.texts.emplace_back();
    for (const Index row : rows)
      text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", row_title(known, row),
                          label_text(targets, row));
  }
  return column;
}

OutputColumn ResultFile::reasons(const Samples& samples, const Matrix<double>& results) {
  const Explanation explanation = explain(context_, model_, samples, results);
  axpy<double>(static_cast<double>(samples.rows()), explanation.importance, importance_);
  OutputColumn column{"ulmus_reason"};
  for (const std::vector<Reason>& of_row : explanation.reasons)
    column.texts.push_back(to_text(model_, of_row));
  return column;
}

void ResultFile::commit(Summary& summary, bool has_many_outliers) {
  if (writer_) {
    writer_->commit();
  } else {
    append(on_files_, summary);
    copy_into_folders(context_, input_, std::move(files_), path_, summary);
  }
  append(warnings_, summary);
  if (extras_.explain) note_importance(model_.columns(), importance_, summary);
  if (n_outliers_ > 0 && warnings_.messages.empty()) {
    note(summary, "{} for {}, unlike the labelled rows.",
         extras_.accept ? "Nothing is accepted" : "There is no interval",
         counted(n_outliers_, "outlier"));
  }
  if (extras_.accept && warnings_.messages.empty())
    note_acceptance(*extras_.accept, has_many_outliers, summary);
}

void ResultFile::note_acceptance(double rate, bool has_many_outliers, Summary& summary) const {
  const Index n_rows = std::lround(sum(n_predicted_));
  if (n_rows == 0) return;
  const Index n_accepted = std::lround(sum(n_accepted_));
  const bool classifies = model_.data().classifies();
  const std::string promise =
      classifies ? fmt::format("in each class, at least {:g}% should be right", 100 * rate)
                 : fmt::format("at least {:g}% should have all their tags right", 100 * rate);
  note(summary, "Accepted {} of {} ({:.0f}%); {}.", n_accepted, counted(n_rows, "prediction"),
       100 * ratio(n_accepted, n_rows),
       has_many_outliers ? "beside so many outliers, check them before you rely on them" : promise);
  if (n_tags_to_check_ > 0 && writer_ && !has_many_outliers) {
    note(summary,
         "So should the others, once you have checked those under ulmus_to_check: {:.1f} of the {} "
         "tags on average. A tag that the model does not know is never listed.",
         ratio(n_tags_to_check_, n_rows - n_accepted), model_.classes().size());
  }
  if (!classifies) return;
  const std::vector<Index> without_any = indices_where(std::ssize(n_predicted_), [&](Index k) {
    return n_predicted_[k] > 0 && n_accepted_[k] == 0;
  });
  if (!without_any.empty())
    note(summary, "No prediction of {} is sure enough; more labels may help.",
         shown_list(take(model_.classes(), without_any)));
}

Summary write_labeling(const Context& context, const Dataset& data, const Labels& labels,
                       const Labeling& labeling, const Extras& extras,
                       const std::filesystem::path& path, TargetColumn target,
                       std::vector<OutputColumn> columns) {
  if (labeling.transduction.rows() != labels.rows()) fail("the labelling is of other rows");
  Call call(context, labeling.model.options());
  ResultFile file(context, labeling.model, extras, path, target);
  const std::vector<Index> own = all_indices(data.table.rows());
  const Matrix<double> of_own =
      data.joined_cells ? take(labeling.transduction, own) : Matrix<double>();
  file.add(data, data.joined_cells ? of_own : labeling.transduction, &labels,
           file.needs_covers()
               ? covers(context, labeling.model, Subset(data.features.samples(), own).samples())
               : std::vector<Cover>(),
           std::move(columns));
  file.commit(call.job().summary);
  return call.finish();
}

Summary write_clustering(const Context& context, const Dataset& data, const Clustering& clustering,
                         const std::filesystem::path& path) {
  if (std::ssize(clustering.indices) != data.table.rows()) fail("the clustering is of other rows");
  Matrix<double> results(data.table.rows(), std::ssize(clustering.clusters), not_a_number);
  OutputColumn keywords{"ulmus_keywords", std::vector<std::string>(results.rows())};
  for (Index row = 0; row < results.rows(); ++row) {
    const Index k = clustering.indices[row];
    if (k == unlabeled) continue;
    keywords.texts[row] = fmt::to_string(fmt::join(clustering.clusters.at(k).keywords, ", "));
    std::ranges::fill(results.row(row), 0);
    results(row, k) = 1;
  }
  std::vector<OutputColumn> columns;
  if (std::ranges::count(clustering.model.columns(), ColumnKind::text, &Column::kind) > 0)
    columns.push_back(std::move(keywords));
  Call call(context, clustering.model.options());
  const Extras none;
  ResultFile file(context, clustering.model, none, path);
  file.add(data, results, nullptr, {}, std::move(columns));
  file.commit(call.job().summary);
  return call.finish();
}

std::vector<OutputColumn> review_columns(const Review& review, const Labels& labels,
                                         const Polls& polls) {
  const Targets given = targets_of(labels, review.task, labels.rows());
  const bool has_names = !review.classes.empty();
  OutputColumn suggested{.name = "ulmus_suggested", .holds_classes = has_names};
  OutputColumn doubts{"ulmus_doubt"};
  OutputColumn answers{.holds_classes = has_names};
  for (Index i = 0; i < std::ssize(review.rows); ++i) {
    const Index row = review.rows[i];
    if (row < 0 || row >= labels.rows() || !(labels.is_labeled(row) || polls.contains(row)))
      fail("the review is of other data, as row {} has no label", row + 1);
    const std::span<const double> result = review.suggested.row(i);
    if (has_names) {
      suggested.texts.push_back(
          std::isnan(result[0])
              ? ""
              : kind_of(review.task).text(result, {review.classes, review.thresholds}));
      answers.texts.push_back(labels.is_labeled(row) ? label_text(given, row) : "");
    } else {
      suggested.numbers.push_back(result[0]);
      answers.numbers.push_back(labels.values(row, 0));
    }
    doubts.numbers.push_back(std::round(1e4 * review.doubts[i]) / 1e4);
  }
  std::vector<OutputColumn> columns =
      asked_columns(transformed(review.rows, [&](Index row) { return given.provenance_of(row); }));
  const std::vector<std::string> written =
      has_names ? answers.texts : transformed(answers.numbers, number_text);
  columns.insert(columns.end(), {written_column(written), suggested, doubts, answers});
  if (OutputColumn votes = votes_column(polls, review.rows);
      !std::ranges::all_of(votes.texts, &std::string::empty)) {
    columns.insert(columns.end() - 1, std::move(votes));
  }
  return columns;
}

}  // namespace ulmus
