// Cross-validating the plain ELM with one pass over the rows.
#pragma once

#include "core/job.hpp"
#include "core/targets.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// Whether all folds would get the same hidden layer on the same inputs, and their sums fit in
// memory. Nothing but the output weights may be learnt from the rows, so gaps and most scalings
// rule it out.
bool can_share_folds(const Job& job, const Samples& samples, const Targets& targets, Index n_folds);

// For each fold, the probabilities of its rows, from a fit to the labelled rows of the others. A
// fold's normal equations are those of all rows less its own. `folds` cover the labelled rows.
ScoreList shared_fold_scores(const Job& job, const Samples& samples, const Targets& targets,
                             const Folds& folds, double& predict_seconds);

}  // namespace ulmus
