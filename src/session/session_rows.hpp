// A session's rows, and the full fit to any labels on them. Any thread may use them.
#pragma once

#include <vector>

#include "api/training.hpp"
#include "auto/quick_fit.hpp"
#include "auto/workspaces.hpp"
#include "session/answers.hpp"

namespace ulmus {

// The networks for new rows take a good part of a fit, and change no row's result.
enum class Predictors { fitted, omitted };

struct Refit {
  Answers answers;
  Training training;
  Index group;  // Of columns: the one with the most weight.
  // Rows x the model's classes: the full fit's probability over that of the group's quick fit.
  Matrix<double> correction;
};

class SessionRows {
 public:
  // Builds the workspaces. Later labels must keep the classes of these.
  SessionRows(const Job& job, const Samples& samples, const Labels& labels);

  const Samples& samples() const { return samples_; }
  const Options& options() const { return options_; }
  const Workspace& workspace(Index group) const { return *of_groups_[group]; }

  // For the rows of the group's workspace, in the classes that have a label or a name there.
  Targets targets(Index group, const Labels& labels) const;

  Training train(const Context& context, const Labels& labels, Predictors predictors) const;
  Refit refit(const Context& context, const Answers& answers, Predictors predictors) const;

 private:
  Samples samples_;
  Options options_;
  std::vector<Samples> groups_;
  mutable Workspaces workspaces_;
  std::vector<const Workspace*> of_groups_;
};

}  // namespace ulmus
