// Stratified draws of labelled rows. Each returns row numbers in rising order.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Deals the labelled rows into at most `count` folds that share each class evenly.
std::vector<std::vector<Index>> stratified_folds(const Labels& labels, Index count, Random& random);

// `share` of the labelled rows. Each class gives at least `least` and keeps at least `left`.
std::vector<Index> stratified_share(const Labels& labels, double share, Index least, Index left,
                                    Random& random);

// `count` labelled rows of each class, or all that it has.
std::vector<Index> rows_per_class(const Labels& labels, Index count, Random& random);

// The members of `all` that are not in `part`.
std::vector<Index> without(const std::vector<Index>& all, const std::vector<Index>& part);

}  // namespace ulmus
