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
#include "ulmus/serve.hpp"

namespace ulmus {

// Any thread may call it.
class Page {
 public:
  // All arguments must outlive it.
  Page(const Context& context, const DataFileContents& contents, const ReadOptions& read,
       const Options& options, AnswerLog& log, const ServeOptions& serving,
       const Assignment& assignment);

  // To a request with an "action". Throws Error if it is refused, and then nothing has changed.
  Json reply(const Json& request);

  Answers answers();
  // The notes on all rows, if there is any.
  std::vector<OutputColumn> note_columns();
  // As the sheet would give it back, or as a present class spells it.
  std::string spelled(const std::string& name) const;
  const SessionState& session() const { return session_; }
  const RowDisplay& display() const { return display_; }

 private:
  struct Question {
    Asked asked;
    Index row;
  };

  // page.cpp: the state that all tabs share.
  Json state(const Json& request);
  void follow_log(const std::vector<Index>& rows);
  void follow_classes();
  void follow_refit();
  void refresh();
  std::optional<Question> next_question();
  std::optional<Question> next_own_question();
  bool hides_guess(Index row) const;
  Index guess(Index row) const;
  Json row_facts(Index row);
  Json class_facts();
  Json last_step() const;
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
  Json clusters(const Json& request, std::unique_lock<std::mutex>& lock);
  Json finding(const Json& request);

  const DataFileContents& contents_;
  const ReadOptions& read_;
  const ServeOptions& serving_;
  const Assignment& assignment_;
  AnswerLog& log_;
  Guidance guidance_;
  SessionState session_;
  RowDisplay display_;
  Standing standing_;

  std::mutex mutex_;
  // Every class that there has been, and those that there are, in the order in which they came.
  std::vector<std::string> places_;
  std::vector<std::string> class_order_;
  Index revision_ = 0;  // Counts the steps, done or undone.
  Index version_ = 0;   // Counts those, the full fits and the changes of guidance.
  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<Index> novel_rows_;  // Of that fit.
  Index refreshed_ = 0;            // The version of these two.
  Labels labels_;
  Matrix<double> probabilities_;
  std::optional<Question> question_;  // The same in every tab, until a label changes.
};

// The likeliest classes, each with its probability.
Json guess_facts(std::span<const double> probabilities, const std::vector<std::string>& classes);

}  // namespace ulmus
