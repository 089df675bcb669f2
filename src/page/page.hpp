// What the labelling page shows, and what its keys do. python/ulmus/_page draws and serves it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "page/answer_log.hpp"
#include "page/guidance.hpp"
#include "page/row_display.hpp"
#include "page/standing.hpp"
#include "session/session_state.hpp"
#include "trust/target_kind.hpp"
#include "ulmus/serve.hpp"

namespace ulmus {

// All that a page is of. Each part must outlive it.
struct PageParts {
  SessionState& session;  // Of the contents' rows, and with their labels.
  std::mutex& mutex;      // Whoever else uses the session holds this.
  const DataFileContents& contents;
  const ReadOptions& read;
  const ServeOptions& serving;
  const Assignment& assignment;
};

// Any thread may call it.
class Page {
 public:
  Page(const PageParts& parts, AnswerLog& log);

  // To a request with an "action". Throws Error if it is refused, and then nothing has changed.
  // The context is for the long ones.
  Json reply(const Context& context, const Json& request);

  Answers answers();
  // The notes on all rows, if there is any.
  std::vector<OutputColumn> note_columns();
  // A class's or tag's name as the sheet would give it back, or as a present one spells it.
  std::string spelled(const std::string& name) const;
  const RowDisplay& display() const { return display_; }

 private:
  struct Question {
    Asked asked;
    Index row;
  };

  // page.cpp: the state that all tabs share.
  Json state(const Json& request);
  void follow_log(const std::vector<Index>& rows);
  void follow_session();
  void end_step();
  void follow_classes();
  void follow_refit();
  void refresh();
  std::optional<Question> next_question();
  std::optional<Question> next_own_question();
  bool hides_guess(Index row) const;
  bool shows_guess(Index row) const;
  bool is_guessed_as(Index row, Index k) const;
  Json row_facts(Index row);
  Json class_facts() const;
  Json last_step() const;
  Task task() const { return read_.task; }
  // Those of earlier files follow these, and are never shown.
  Index n_rows() const { return contents_.data.table.rows(); }
  Index checked_row(const Json& number) const;
  std::vector<Index> checked_rows(const Json& numbers) const;
  Index checked_class(const Json& name) const;

  // page_edits.cpp: the requests that change the answers.
  bool edit(const std::string& action, const Json& request);
  void answer(const Json& request);
  Asked how_asked(Index row, const std::string& label, const Json& request) const;
  void rename(const Json& request);
  void note(const Json& request);
  void guide(const Json& request);
  void undo();

  // page_lists.cpp: the requests for rows to show.
  std::vector<Index> surest_rows(Index k) const;
  std::vector<Index> rows_in_scope(const Json& request) const;
  std::vector<Index> doubted();
  std::vector<Index> open_novel_rows() const;
  Json grid(const Json& request);
  Json doubts();
  Json search(const Json& request);
  Json clusters(const Context& context, const Json& request, std::unique_lock<std::mutex>& lock);
  Json finding(const Json& request);

  const DataFileContents& contents_;
  const ReadOptions& read_;
  const ServeOptions& serving_;
  const Assignment& assignment_;
  AnswerLog& log_;
  Guidance guidance_;
  SessionState& session_;
  RowDisplay display_;
  Standing standing_;
  Answers first_;  // The labels that came with the data.

  std::mutex& mutex_;
  // The session's answers after the page's last step, and its count of edits then.
  Answers followed_;
  Index n_followed_ = 0;
  // Every class that there has been, and those that there are, in the order in which they came.
  std::vector<std::string> places_;
  std::vector<std::string> class_order_;
  Index revision_ = 0;  // Counts the steps, done or undone.
  Index version_ = 0;   // Counts those, the full fits and the changes of guidance.
  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<Index> novel_rows_;  // Of that fit.
  Index refreshed_ = 0;            // The version of these two.
  Labels labels_;
  SessionResults results_;
  std::optional<Question> question_;  // The same in every tab, until a label changes.
};

// Adds what a result says of a row: the "guess", as a label, and as "guesses" the likeliest classes
// or tags, each with its probability.
void add_guesses(Task task, std::span<const double> result, const Legend& legend, Json& facts);

}  // namespace ulmus
