#include "ulmus/session.hpp"

#include "session/session_state.hpp"

namespace ulmus {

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
  if (state_->context().threads != 1) state_->refit_in_background();
}

std::vector<Index> Session::suggest(Index count, Selection selection) {
  refuse(count < 1, "the number of suggestions must be at least 1");
  refuse(selection == Selection::audit, "a session draws no weighted audit");
  std::vector<Index> rows = state_->suggest(count, selection, {});
  for (const Index row : rows)
    state_->set_asked(row, selection == Selection::random ? Asked::random : Asked::chosen);
  return rows;
}

std::vector<std::string> Session::classes() const { return state_->answers().labels().classes; }

Matrix<double> Session::probabilities() {
  if (state_->needs_refit()) state_->refit(for_rows_alone);
  return state_->probabilities();
}

Model Session::model() { return state_->refit({})->fit.model; }

void Session::cancel() { state_->cancel(); }

}  // namespace ulmus
