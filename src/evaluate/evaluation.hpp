// Runs a protocol: fits on each of its splits, and scores the rows that the fit did not see.
#pragma once

#include "core/random.hpp"
#include "core/targets.hpp"
#include "ulmus/evaluate.hpp"

namespace ulmus {

// Throws OptionError for a value out of range, or for two ways to split at once.
void check_protocol(const Protocol& protocol, Task task, bool has_test);

// The labelled rows whose labels the protocol keeps from the fit.
std::vector<Index> rows_to_hide(const Targets& targets, const Protocol& protocol, Random& random);

// The arguments are those of evaluate(), once checked. `targets` must be usable.
Evaluation run_protocol(const Context& context, const Samples& samples, const Targets& targets,
                        const Options& options, const Protocol& protocol, const TestSet* test,
                        const SparseMatrix* graph);

}  // namespace ulmus
