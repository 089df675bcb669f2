// What a Session and the labelling page are made of.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "session/refitter.hpp"
#include "session/search.hpp"
#include "suggest/finder.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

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
  // What building the workspaces had to say.
  const Summary& summary() const { return summary_; }

  void answer(Index row, const std::optional<std::string>& label);
  void rename(const std::string& old, const std::string& name);
  void let_go(const std::string& name) { answers_.let_go(name); }
  void set_asked(Index row, Asked asked) { answers_.set_asked(row, asked); }
  void set_ruled_out(Index row, std::vector<std::string> classes) {
    answers_.set_ruled_out(row, std::move(classes));
  }
  void set_provenance(Index row, const Provenance& provenance) {
    answers_.set_provenance(row, provenance);
  }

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

  // Rows x the classes of Answers::labels(): the quick fit's, corrected by the latest full one.
  Matrix<double> probabilities();

  // Whether two classes have a label or a name.
  bool can_fit() const;
  // Whether the latest full fit is too far behind to correct the quick one well.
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

  Context context_;
  Answers answers_;
  Summary summary_;
  SessionRows rows_;
  RowSearch search_;
  std::optional<Quick> quick_;
  std::optional<Finder> finder_;
  Refitter refitter_;
};

}  // namespace ulmus
