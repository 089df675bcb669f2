// The learners of learners/learners.hpp with the constants of tuning.hpp, as a recipe lists them.
#pragma once

#include <optional>
#include <vector>

#include "auto/recipe.hpp"

namespace ulmus {

namespace tuned {

// Makes a learner of a function that scores the rows at hand, with these further arguments.
template <auto scores, const auto&... options>
std::optional<Learner> scoring(const FitSize& /*size*/) {
  return transductive_learner(
      [](const Job& job, const Problem& problem) { return scores(job, problem, options...); });
}

// It may stop sooner where it scores only a sample of the nodes.
std::optional<Learner> laplace(const FitSize& size);

// Terms for classes. The first gives the log of the overall shares, and the others what a row's
// inputs add to that.
std::optional<Learner> share_term(const FitSize& size);
std::optional<Learner> class_kernel(const FitSize& size);
std::optional<Learner> logistic(const FitSize& size);
std::optional<Learner> class_forest(const FitSize& size);
std::optional<Learner> class_boosting(const FitSize& size);

// Terms for values, in units of their deviation.
std::optional<Learner> value_kernel(const FitSize& size);
std::optional<Learner> root_kernel(const FitSize& size);
std::optional<Learner> value_boosting(const FitSize& size);

}  // namespace tuned

// For each input, the column that it comes from.
std::vector<Index> input_columns(const InputMap& map);

}  // namespace ulmus
