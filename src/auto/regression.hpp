// `auto` for values. docs/methods.md describes it.
#pragma once

#include "auto/stages.hpp"
#include "features/input_map.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// A weighted mean of the value learners, with weights from their held-out errors.
Trained fit_values(const Job& job, const MappedRows& rows, const Targets& targets,
                   const Omitted& omitted);

}  // namespace ulmus
