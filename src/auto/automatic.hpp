// The model that `auto` leaves for classes. docs/methods.md describes each step.
#pragma once

#include "auto/workspace.hpp"
#include "learners/elm/layer_shape.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// The networks that `auto` fits to classes that were inferred, or else all given.
NetworkPlan automatic_plan(const Options& options, Index n_rows, bool inferred);

// Infers the missing classes, and distils the result into networks for new rows.
Trained fit_automatic(const Job& job, const Workspace& workspace, const Targets& targets);

}  // namespace ulmus
