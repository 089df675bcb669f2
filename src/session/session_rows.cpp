#include "session/session_rows.hpp"

#include "auto/copies.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/provenance.hpp"
#include "features/column_groups.hpp"
#include "schema/columns/contents.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

// The samples, whose texts know these names in place of any others.
Samples with_names(const Context& context, const Samples& samples,
                   const std::vector<std::string>& names) {
  std::vector<Column> columns = samples.columns();
  for (Column& column : columns) {
    if (column.kind != ColumnKind::text) continue;
    Content content = *column.content;
    const Index n_texts = content.first_name();
    name_texts(names, content);
    if (content.encode) {
      Matrix<float>& embeddings = content.embeddings;
      const std::span<const std::string> added = std::span(content.cells).subspan(n_texts);
      embeddings.reshape(std::ssize(content.cells), embeddings.cols());
      if (!added.empty()) {
        std::ranges::copy(content.encode(context, added).flat(), embeddings.row(n_texts).begin());
      }
    }
    column.content = std::make_shared<const Content>(std::move(content));
  }
  return {samples.values(), std::move(columns)};
}

Matrix<double> correction_of(const Job& job, const Workspace& workspace, const NamedLabels& given,
                             const Matrix<double>& of_full_fit) {
  QuickFit quick(job, workspace);
  quick.follow(job, given.targets);
  Matrix<double> correction = quick_probabilities(quick, given);
  std::ranges::transform(of_full_fit.flat(), correction.flat(), correction.data(),
                         [](double of_full, double of_quick) {
                           return (of_full + tuning::min_corrected_probability) /
                                  (of_quick + tuning::min_corrected_probability);
                         });
  return correction;
}

}  // namespace

SessionRows::SessionRows(const Job& job, const Samples& samples, const Labels& labels)
    : first_(std::make_shared<Basis>(samples)),
      options_(job.options),
      groups_(column_groups(checked_inputs(job, samples, labels, nullptr).samples)),
      latest_(first_) {
  const ThreadScope threads(job.context);
  for (Index group = 0; group < std::ssize(groups_); ++group) {
    of_groups_.push_back(
        &first_->workspaces.of(job, groups_[group], named(group, labels), usual_inputs));
    of_groups_.back()->graph(job, std::ssize(labels.classes));
  }
}

NamedLabels SessionRows::named(Index group, const Labels& labels) const {
  return named_labels(groups_[group],
                      teaching_labels(targets_of(labels, options_.task, samples().rows())));
}

std::shared_ptr<SessionRows::Basis> SessionRows::basis_for(const Context& context,
                                                           const Labels& labels) const {
  if (options_.task != Task::multilabel ||
      std::ranges::count(samples().columns(), ColumnKind::text, &Column::kind) == 0) {
    return first_;
  }
  const std::scoped_lock lock(mutex_);
  if (latest_->tags != labels.classes)
    latest_ =
        std::make_shared<Basis>(with_names(context, samples(), labels.classes), labels.classes);
  return latest_;
}

ModelFit SessionRows::fit(const Context& context, const Labels& labels) const {
  const Call call(context, options_);
  const std::shared_ptr<Basis> basis = basis_for(context, labels);
  return fit_model(call.job(), checked_inputs(call.job(), basis->samples, labels, nullptr),
                   {true, {}, &basis->workspaces});
}

Snapshot SessionRows::snapshot(const Context& context, const Answers& answers,
                               const RecipeEdit& edit, bool with_outlook) const {
  const Labels labels = answers.labels();
  const Call call(context, options_);
  const std::shared_ptr<Basis> basis = basis_for(context, labels);
  const FitInputs inputs = checked_inputs(call.job(), basis->samples, labels, nullptr);
  ModelFit full = fit_model(call.job(), inputs, {true, edit, &basis->workspaces});
  Outlook outlook =
      with_outlook ? outlook_of(call.job(), inputs, full, basis->workspaces) : Outlook();
  const Index group = leading_group(groups_, full.model);
  Matrix<double> correction;
  if (options_.task == Task::classify)
    correction =
        correction_of(call.job(), workspace(group), named(group, labels), full.results.all);
  return {answers, std::move(full), group, std::move(correction), std::move(outlook)};
}

Matrix<double> quick_probabilities(const QuickFit& quick, const NamedLabels& labels) {
  return labels.without_names(
      row_probabilities(quick.probabilities(), quick.graph().nodes, labels.targets));
}

}  // namespace ulmus
