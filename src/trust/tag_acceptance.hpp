// Accepting a row's tags: all of them at once, or all but those that a person should check.
#pragma once

#include <span>
#include <vector>

#include "trust/assessment.hpp"

namespace ulmus {

// The rows of the thresholds for tags: for whole rows, and for what a check leaves unseen.
inline constexpr Index whole_rows = 0;
inline constexpr Index unchecked_tags = 1;
inline constexpr Index n_tag_acceptances = 2;

// For each tag, the probability that its threshold gives or withholds it rightly.
std::vector<double> tag_confidences(std::span<const double> probabilities,
                                    std::span<const double> thresholds);

// Takes the tags from the surest down, for as long as the product of their confidences is at least
// `min_confidence`, and returns the others, the least sure first. They are the fewest to check.
std::vector<Index> doubtful_tags(const std::vector<double>& confidences, double min_confidence);

// Those two rows x rates; see acceptance.hpp. Whole rows are accepted as one class is. For each
// rate, the held-out rows also lose their doubtful tags, and show how often the rest are all right.
Matrix<double> tag_acceptance_thresholds(const TestedFit& fit);

}  // namespace ulmus
