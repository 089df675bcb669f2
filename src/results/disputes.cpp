#include "results/disputes.hpp"

#include <algorithm>

#include "core/arrays.hpp"

namespace ulmus {

Review with_disputes_first(const Review& review, const Polls& polls) {
  Review all = review;
  const Matrix<double> unknown(1, review.suggested.cols(), not_a_number);
  for (const auto& [row, poll] : polls) {
    if (poll.outcome != Outcome::tie) continue;
    all.rows.push_back(row);
    all.doubts.push_back(not_a_number);
    append_rows(unknown, all.suggested);
  }
  std::vector<Index> order = all_indices(std::ssize(all.rows));
  std::ranges::stable_sort(order, std::greater(), [&](Index i) {
    const auto poll = polls.find(all.rows[i]);
    return std::pair(i >= std::ssize(review.rows),
                     poll != polls.end() && poll->second.is_disputed());
  });
  all.rows = take(all.rows, order);
  all.doubts = take(all.doubts, order);
  all.suggested = take(all.suggested, order);
  return all;
}

}  // namespace ulmus
