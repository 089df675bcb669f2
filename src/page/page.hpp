// What the labelling page shows, and what its keys do. python/ulmus/_page draws and serves it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "page/answer_log.hpp"
#include "page/row_display.hpp"
#include "page/standing.hpp"
#include "session/session_state.hpp"

namespace ulmus {

// Any thread may call it.
class Page {
 public:
  // All arguments must outlive it.
  Page(const Context& context, const DataFileContents& contents, const ReadOptions& read,
       const Options& options, AnswerLog& log, double accept);

  // To a request with an "action". Throws Error if it is refused, and then nothing has changed.
  Json reply(const Json& request);

  Answers answers();
  const SessionState& session() const { return session_; }
  const RowDisplay& display() const { return display_; }

 private:
  struct Question {
    Asked asked;
    Json row;
  };

  Json state(const Json& request);
  Json grid(const Json& request);
  Json doubts();
  void answer(const Json& request);
  void undo();

  Asked how_asked(Index row) const;
  void follow_log(const std::vector<Index>& rows);
  void follow_refit();
  void refresh();
  std::optional<Question> next_question();
  std::vector<Index> doubted();
  Json row_facts(Index row, bool with_guesses);
  Json class_facts();
  Index checked_row(const Json& number) const;

  const DataFileContents& contents_;
  const ReadOptions& read_;
  AnswerLog& log_;
  SessionState session_;
  RowDisplay display_;
  Standing standing_;

  std::mutex mutex_;
  Index revision_ = 0;  // Counts the steps, done or undone.
  Index version_ = 0;   // Counts those and the full fits.
  std::shared_ptr<const Snapshot> snapshot_;
  Index refreshed_ = 0;  // The version of these two.
  Labels labels_;
  Matrix<double> probabilities_;
  std::optional<Question> question_;  // The same in every tab, until the next revision.
};

}  // namespace ulmus
