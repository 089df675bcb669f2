// Stratified draws of labelled rows. Each returns row numbers in rising order.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "core/targets.hpp"

namespace ulmus {

// Deals the labelled rows into at most `count` folds that share each class evenly.
std::vector<std::vector<Index>> stratified_folds(const Targets& targets, Index count,
                                                 Random& random);

// `share` of the labelled rows. Each class gives at least `min_taken` and keeps at least
// `min_left`.
std::vector<Index> stratified_share(const Targets& targets, double share, Index min_taken,
                                    Index min_left, Random& random);

// `count` labelled rows of each class, or all that it has.
std::vector<Index> rows_per_class(const Targets& targets, Index count, Random& random);

// The labelled rows that can be held out: those whose class has another.
std::vector<Index> testable_rows(const Targets& targets);

// Those rows, dealt into at most five folds.
std::vector<std::vector<Index>> inner_folds(const Targets& targets, std::uint64_t seed);

}  // namespace ulmus
