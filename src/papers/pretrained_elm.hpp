// The pre-trained ELM (P-ELM) of Zhang, Wu, Cai and Jiang (2017).
#pragma once

#include <memory>
#include <vector>

#include "learners/elm/elm_learner.hpp"

namespace ulmus {

// The ELM on `inputs`, with each hidden layer pre-trained if the options ask for that.
std::unique_ptr<InductiveLearner> elm_learner(const Options& options, TrainingInputs inputs,
                                              std::vector<LayerShape> shapes);

}  // namespace ulmus
