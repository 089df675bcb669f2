// The learners that `auto` stacks on a table, and for any regression.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "auto/stages.hpp"
#include "features/input_map.hpp"
#include "learners/terms/learners.hpp"

namespace ulmus {

struct TermLearner {
  std::string name;
  // The prior mean of its stacking weight.
  double prior_weight;
  std::function<Term(const Context&, const LabeledRows&, Random&)> fit;
};

// For the class shares of `n_rows` rows. The first gives the log of the overall shares, and the
// others what a row's inputs add to that.
std::vector<TermLearner> class_learners(const InputMap& map, Index n_rows, Index n_classes,
                                        const Omitted& omitted);

// For standardised values. `zeros` are where each output's 0 lies, or empty if any is negative.
std::vector<TermLearner> value_learners(const InputMap& map, Index n_rows,
                                        const std::vector<double>& zeros, const Omitted& omitted);

// For each input, the column that it comes from.
std::vector<Index> input_columns(const InputMap& map);

}  // namespace ulmus
