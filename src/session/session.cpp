#include "ulmus/session.hpp"

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "session/session_state.hpp"

namespace ulmus {
namespace {

std::vector<Index> screened_rows(SessionState& state, const Finding& finding, Index count,
                                 const std::vector<Index>& skipped) {
  const Labels labels = state.answers().labels();
  const std::vector<Reading> read = readings_of(labels, finding.sought);
  std::vector<Index> rows = state.likeliest(read, search_words(finding, read), count, skipped);
  const std::vector<Provenance> turns = next_turns(labels, finding.sought, std::ssize(rows));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Provenance& row = state.provenance(rows[k]);
    forget_search(finding.sought, row);  // It may have been suggested before.
    add_readings(turns[k], row);
    row.asked = Asked::screened;
  }
  return rows;
}

// The first `count` of the rows, which a person has then picked.
std::vector<Index> picked_rows(SessionState& state, std::vector<Index> rows, Index count) {
  refuse(count < 1, "the number of rows must be at least 1");
  rows.resize(std::min(std::ssize(rows), count));
  const Labels labels = state.answers().labels();
  for (const Index row : rows) {
    if (!labels.is_labeled(row)) state.provenance(row).asked = Asked::picked;
  }
  return rows;
}

}  // namespace

Session::Session(const Context& context, const Samples& samples, const Labels& labels,
                 const Options& options, NewClasses new_classes)
    : state_(std::make_unique<SessionState>(context, samples, labels, options, new_classes)) {
  if (context.threads != 1) state_->refit_in_background();
}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

void Session::answer(Index row, const std::optional<std::string>& label) {
  state_->answer(row, label);
  if (state_->context().threads != 1 && !finding_) state_->refit_in_background();
}

std::vector<Index> Session::suggest(Index count, Selection selection) {
  refuse(count < 1, "the number of suggestions must be at least 1");
  refuse(selection == Selection::audit, "a session draws no weighted audit");
  if (finding_ && selection == Selection::informative)
    return screened_rows(*state_, *finding_, count, skipped_);
  const bool is_random = selection == Selection::random;
  // Without a quick fit or a background, nothing else would bring the doubts up to date.
  if (!is_random && state_->context().threads == 1 &&
      state_->rows().options().task == Task::multilabel && state_->needs_refit()) {
    state_->refit(for_rows_alone);
  }
  std::vector<Index> rows = state_->suggest(count, selection, skipped_);
  for (const Index row : rows)
    state_->provenance(row).asked = is_random ? Asked::random : Asked::chosen;
  return rows;
}

std::vector<Index> Session::search(const std::string& query, Index count) {
  const std::vector<Index> all = all_indices(state_->rows().samples().rows());
  return picked_rows(*state_, state_->search().hits(state_->context(), query, all).rows, count);
}

std::vector<Index> Session::search(Index row, Index count) {
  state_->answers().check_row(row);
  const std::vector<Index> others = without(all_indices(state_->rows().samples().rows()), {row});
  return picked_rows(*state_, state_->nearest(row, others), count);
}

void Session::rename(const std::string& old, const std::string& name) {
  state_->rename(old, name);
  if (finding_ && spelling_key(finding_->sought) == spelling_key(old)) finding_->sought = name;
  if (state_->context().threads != 1 && !finding_) state_->refit_in_background();
}

void Session::skip(Index row) {
  state_->answers().check_row(row);
  skipped_.push_back(row);
}

void Session::find(const Finding& finding) {
  check_finding(state_->rows().options().task, finding, state_->rows().samples());
  state_->answers().check_class(finding.sought);
  state_->cancel();
  finding_ = finding;
}

FindingProgress Session::progress() const {
  if (!finding_) fail_option("only a session with {} has a progress", option("find"));
  return state_->finding_progress(readings_of(state_->answers().labels(), finding_->sought),
                                  finding_->recall);
}

std::vector<std::string> Session::classes() const { return state_->answers().labels().classes; }

Matrix<double> Session::probabilities() {
  if (state_->needs_refit()) state_->refit(for_rows_alone);
  return state_->results().all;
}

std::vector<double> Session::thresholds() {
  if (state_->needs_refit()) state_->refit(for_rows_alone);
  return state_->results().thresholds;
}

Model Session::model() { return state_->refit({})->fit.model; }

void Session::cancel() { state_->cancel(); }

}  // namespace ulmus
