// What a Session and the labelling page are made of.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "session/refitter.hpp"
#include "session/search.hpp"
#include "suggest/finder.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

// What a session takes its rows for.
struct SessionResults {
  // As Answers::labels() has its columns, and with those labels put in.
  Matrix<double> all{};
  std::vector<double> thresholds{};  // Of tags.
  bool has_guesses = false;          // Whether a fit is behind the other rows' results.
};

// Answers are only noted. The quick fit follows them when something is asked of it.
class SessionState {
 public:
  SessionState(const Context& context, const Samples& samples, const Labels& labels,
               const Options& options, NewClasses new_classes = NewClasses::allowed,
               RowSearch::CellText cell_text = {});

  const Context& context() const { return context_; }
  const SessionRows& rows() const { return rows_; }
  const RowSearch& search() const { return search_; }
  const Answers& answers() const { return answers_; }
  const Refitter& refitter() const { return refitter_; }
  // Counts the calls of answer() and rename().
  Index n_edits() const { return n_edits_; }
  // What building the workspaces had to say.
  const Summary& summary() const { return summary_; }

  void answer(Index row, const std::optional<std::string>& label);
  void rename(const std::string& old, const std::string& name);
  void let_go() { answers_.let_go(); }
  Provenance& provenance(Index row) { return answers_.provenance(row); }

  // None of the rows `passed` over, and none like them while there are others. If there are
  // rows to choose `among`, they must rise.
  std::vector<Index> suggest(Index count, Selection selection, std::vector<Index> passed,
                             const std::vector<Index>* among = nullptr);

  // The rows `among`, from the nearest to `row` on.
  std::vector<Index> nearest(Index row, std::vector<Index> among);

  // A search goes by the rows that were `read`, and not by the answers. See Finder::likeliest().
  std::vector<Index> likeliest(std::span<const Reading> read, const std::string& description,
                               Index count, std::vector<Index> passed);
  FindingProgress finding_progress(std::span<const Reading> read, double recall);

  // Classes have the quick fit's, corrected by the latest full one. Tags and values, whose full fit
  // is quick itself, have that one's.
  SessionResults results();

  // Whether the labels and names make for two classes, a tag, or two values.
  bool can_fit() const;
  // Whether the latest full fit is too far behind the answers.
  bool needs_refit() const;
  std::shared_ptr<const Snapshot> refit(const RecipeEdit& edit);
  // The page also wants each fit's outlook, which takes one more.
  void refit_in_background(bool with_outlook = false);
  void cancel() { refitter_.cancel(); }

 private:
  // Of the group of columns that the latest full fit weighs most.
  struct Quick {
    Index group;
    QuickFit fit;
    Matrix<float> view;
    NamedLabels labels{};
    bool is_current = false;
  };
  const Quick& quick(const Job& job, const Snapshot* latest);
  std::vector<Index> informative_rows(const Job& job, const Labels& labels,
                                      const std::vector<Index>& open,
                                      const std::vector<Index>& passed, Index count,
                                      Random& random);
  Matrix<double> class_probabilities(const Labels& labels);

  Context context_;
  Answers answers_;
  Index n_edits_ = 0;
  Summary summary_;
  SessionRows rows_;
  RowSearch search_;
  std::optional<Quick> quick_;
  std::optional<Finder> finder_;
  Refitter refitter_;
};

}  // namespace ulmus
