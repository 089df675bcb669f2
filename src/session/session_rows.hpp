// A session's rows, and the full fit to any labels on them. Any thread may use them.
#pragma once

#include <vector>

#include "fit/fit_model.hpp"
#include "fit/outlook.hpp"
#include "session/answers.hpp"
#include "suggest/quick_fit.hpp"

namespace ulmus {

// The full fit to a session's answers at one time.
struct Snapshot {
  Answers answers;
  ModelFit fit;
  Index group;  // The group of columns with the most weight.
  // Rows x the model's classes: the full fit's probability over that of the group's quick fit.
  Matrix<double> correction;
  Outlook outlook;
};

class SessionRows {
 public:
  // Builds the workspaces. Later labels must keep any class that a text knows by name.
  SessionRows(const Job& job, const Samples& samples, const Labels& labels);

  const Samples& samples() const { return samples_; }
  const Options& options() const { return options_; }
  const std::vector<Samples>& groups() const { return groups_; }
  const Workspace& workspace(Index group) const { return *of_groups_[group]; }

  // The labels that teach, for the rows of the group's workspace, in the classes that have a label
  // or a name there.
  NamedLabels named(Index group, const Labels& labels) const;

  // What label() would fit.
  ModelFit fit(const Context& context, const Labels& labels) const;
  Snapshot snapshot(const Context& context, const Answers& answers, const RecipeEdit& edit,
                    bool with_outlook) const;

 private:
  Samples samples_;
  Options options_;
  std::vector<Samples> groups_;
  mutable Workspaces workspaces_;
  std::vector<const Workspace*> of_groups_;
};

// The quick fit's probabilities for the rows, once it has followed these labels.
Matrix<double> quick_probabilities(const QuickFit& quick, const NamedLabels& labels);

}  // namespace ulmus
