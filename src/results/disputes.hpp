// The rows on which people disagree, in a review.
#pragma once

#include "schema/labels/polls.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// The ties, which have neither a doubt nor a suggestion, then the other disputed rows, and then the
// rest, each in the review's order.
Review with_disputes_first(const Review& review, const Polls& polls);

}  // namespace ulmus
