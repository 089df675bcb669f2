// A session's rows, and the full fit to any labels on them. Any thread may use them.
#pragma once

#include <memory>
#include <mutex>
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
  // Tags and values have no quick fit.
  Matrix<double> correction;
  Outlook outlook;
};

class SessionRows {
 public:
  // Builds the workspaces. Later labels must keep any class that a text knows by name.
  SessionRows(const Job& job, const Samples& samples, const Labels& labels);

  const Samples& samples() const { return first_->samples; }
  // The same, where the texts know the names of these labels' tags, as they would in label().
  Samples samples_for(const Context& context, const Labels& labels) const {
    return basis_for(context, labels)->samples;
  }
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
  // What fits share, as long as the same names count as labels.
  struct Basis {
    explicit Basis(Samples rows, std::vector<std::string> names = {})
        : samples(std::move(rows)), tags(std::move(names)) {}

    Samples samples;
    std::vector<std::string> tags;
    Workspaces workspaces;
  };
  std::shared_ptr<Basis> basis_for(const Context& context, const Labels& labels) const;

  std::shared_ptr<Basis> first_;
  Options options_;
  std::vector<Samples> groups_;
  std::vector<const Workspace*> of_groups_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Basis> latest_;
};

// The quick fit's probabilities for the rows, once it has followed these labels.
Matrix<double> quick_probabilities(const QuickFit& quick, const NamedLabels& labels);

}  // namespace ulmus
