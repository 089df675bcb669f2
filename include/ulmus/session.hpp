// Labelling one row at a time. docs/labelling.md has the method.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ulmus/suggest.hpp"

namespace ulmus {

class SessionState;

// Whether an answer may name a class or a tag that the first labels do not list.
enum class NewClasses { allowed, refused };

// Builds the features and the graph once, and then follows each answer with a quick update. Unless
// the context has one thread, or a search is on, the full fit is repeated in the background. For
// one thread at a time.
class ULMUS_API Session {
 public:
  // The samples' values must outlive it. `labels` may be empty, or give only the classes. The
  // options must be for `auto`. The context serves every later call too.
  Session(const Context& context, const Samples& samples, const Labels& labels = {},
          const Options& options = {}, NewClasses new_classes = NewClasses::allowed);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  // Gives a row its class, or takes its label back. Case and spacing do not tell classes apart. If
  // suggest() gave the row, the label is known to have been asked for in that way. Tags are spelt
  // as in a cell, "a|b" or "none", and so are a regression's outputs: "2.5" or "2.5|7".
  void answer(Index row, const std::optional<std::string>& label);

  // At most `count` unlabelled rows to answer next, the most useful first. In a search, those are
  // the likeliest to be of its class.
  std::vector<Index> suggest(Index count = 1, Selection selection = Selection::informative);

  // At most `count` rows that suit the query, the best first; docs/exploring.md has its syntax. Or
  // the others that are most like a row. An answer to one of these is no fair test.
  std::vector<Index> search(const std::string& query, Index count);
  std::vector<Index> search(Index row, Index count);

  // Gives a class another name. If that is another class's, the two are merged.
  void rename(const std::string& old, const std::string& name);

  // The row is never suggested again. It can still be answered.
  void skip(Index row);

  // Starts a search, or changes it. An answer of any other class then means "no".
  void find(const Finding& finding);
  // How far the search has come. Throws if there is none.
  FindingProgress progress() const;

  // Those of the first labels, and any other while it has an answer. New ones are sorted in.
  std::vector<std::string> classes() const;

  // Rows x classes(); a label has probability 1. Runs the full fit first if that is behind by more
  // than two answers and a tenth of the labels. For tags and values it does so after any change,
  // and gives each tag's probability or the values; NaN until the labels are enough to fit.
  Matrix<double> probabilities();
  // For each tag, the probability from which a row is taken to have it.
  std::vector<double> thresholds();

  // The model that fit() gives for the present labels. probabilities() are then those of label().
  Model model();

  // Stops the background fit. The next answer starts another.
  void cancel();

 private:
  friend class SessionPage;

  std::unique_ptr<SessionState> state_;
  std::vector<Index> skipped_;
  std::optional<Finding> finding_;
};

}  // namespace ulmus
