// Which rows an evaluation trains on, hides and scores.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "core/targets.hpp"
#include "ulmus/evaluate.hpp"

namespace ulmus {

// Throws OptionError for a value out of range, or for two ways to split at once.
void check_protocol(const Protocol& protocol, Task task, bool has_test);

inline bool hides_labels(const Protocol& protocol) {
  return protocol.labels_per_class || protocol.labeled_share;
}

// The rows that each split takes out of the training.
std::vector<std::vector<Index>> test_parts(const Targets& targets, const Protocol& protocol,
                                           bool has_test, std::uint64_t seed);

// The labelled rows whose labels the protocol keeps from the fit.
std::vector<Index> rows_to_hide(const Targets& targets, const Protocol& protocol, Random& random);

}  // namespace ulmus
