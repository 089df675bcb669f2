#include "graph/shortlist.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// Flipping all but the sign of a positive float's bits makes higher scores sort first as integers.
// The flip undoes itself.
std::uint32_t flipped(std::uint32_t bits) { return bits >> 31U == 0 ? bits ^ 0x7FFFFFFFU : bits; }

}  // namespace

void Shortlist::offer(std::span<const float> scores, Index first, Index self) {
  kept_.reserve(2 * count_);
  for (Index j = find_above(scores, 0, bar_); j < std::ssize(scores);
       j = find_above(scores, j + 1, bar_)) {
    if (first + j == self) continue;
    const std::uint64_t rank = flipped(std::bit_cast<std::uint32_t>(scores[j]));
    kept_.push_back(rank << 32U | static_cast<std::uint64_t>(first + j));
    if (std::ssize(kept_) < 2 * count_) continue;
    sort_distinct(kept_);
    kept_.resize(count_);
    bar_ = std::bit_cast<float>(flipped(kept_.back() >> 32U));
  }
}

std::vector<std::int32_t> Shortlist::best() {
  sort_distinct(kept_);
  std::vector<std::int32_t> candidates(std::min(count_, std::ssize(kept_)));
  std::ranges::transform(std::span(kept_).first(candidates.size()), candidates.begin(),
                         [](std::uint64_t key) { return static_cast<std::int32_t>(key); });
  return candidates;
}

float bar_below_best(std::span<const float> scores, Index count) {
  const Index n_buckets = 4 * count;
  if (std::ssize(scores) < n_buckets) return -std::numeric_limits<float>::infinity();
  std::vector<float> tops(scores.begin(), scores.begin() + n_buckets);
  for (Index first = n_buckets; first < std::ssize(scores); first += n_buckets) {
    const Index length = std::min(n_buckets, std::ssize(scores) - first);
    for (Index k = 0; k < length; ++k) tops[k] = std::max(tops[k], scores[first + k]);
  }
  std::ranges::nth_element(tops, tops.end() - count);
  return std::nextafter(*(tops.end() - count), -std::numeric_limits<float>::infinity());
}

}  // namespace ulmus
