// Stratified draws of labelled rows. Each takes entities whole, and returns rows in rising order.
#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "core/targets.hpp"

namespace ulmus {

// Deals the labelled rows into at most `count` folds that share each class evenly. Rows that
// have an order are cut into periods instead, of which the first is in no fold.
std::vector<std::vector<Index>> stratified_folds(const Targets& targets, Index count,
                                                 Random& random);

// `share` of the labelled rows. Each class gives at least `min_taken` and keeps at least
// `min_left`.
std::vector<Index> stratified_share(const Targets& targets, double share, Index min_taken,
                                    Index min_left, Random& random);

// `count` labelled rows of each class, or all that it has. With entities, about as many.
std::vector<Index> rows_per_class(const Targets& targets, Index count, Random& random);

// The last `share` of the labelled rows, which must have an order.
std::vector<Index> latest_share(const Targets& targets, double share);

// The labels that may predict a `fold`: those of other entities, and of earlier times.
Targets known_without(Targets targets, std::span<const Index> fold);

// The labelled rows that can be held out: those whose class has a label of another entity.
std::vector<Index> testable_rows(const Targets& targets);

// For each class or tag, the share of all labels that are its own and cannot be held out. Their sum
// is Good and Turing's estimate of the share of rows in classes without a label.
std::vector<double> untested_shares(const Targets& targets);

inline constexpr Index usual_fold_count = 5;

// The testable rows, dealt into at most `count` folds, less any whose class its fold would leave no
// label.
std::vector<std::vector<Index>> inner_folds(const Targets& targets, std::uint64_t seed,
                                            Index count = usual_fold_count);

}  // namespace ulmus
