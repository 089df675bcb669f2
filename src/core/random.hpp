#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/arrays.hpp"

namespace ulmus {

// Each use of random numbers has its own stream, so that adding one changes no other.
enum class Stream : std::uint64_t {
  neurons,
  samples,
  components,
  splits,
  kept_labels,
  folds,
  biases,
  suggestions,
  audit,
  nodes,
  bisections,
  terms,
  lower_neurons,
  coverage
};

// Scrambles 64 bits one-to-one (the finaliser of Steele, Lea and Flood's SplitMix64).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

// SplitMix64 with our own distributions: the standard library's differ between implementations.
class Random {
 public:
  Random(std::uint64_t seed, Stream stream, std::uint64_t member = 0)
      : state_(mix_bits(mix_bits(seed) + (static_cast<std::uint64_t>(stream) << 32U) + member)) {}

  std::uint64_t next() { return mix_bits(state_ += 0x9E3779B97F4A7C15U); }

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53;
  }

  // From 0 to count - 1. The modulo's bias is below count / 2^64.
  Index below(Index count) {
    return static_cast<Index>(next() % static_cast<std::uint64_t>(count));
  }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (Index i = std::ssize(values); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

  // min(count, total) different numbers below `total`, in rising order.
  std::vector<Index> sample(Index total, Index count) {
    std::vector<Index> chosen;
    for (Index i = 0; i < total && std::ssize(chosen) < count; ++i) {
      if (below(total - i) < count - std::ssize(chosen)) chosen.push_back(i);
    }
    return chosen;
  }

  // The values at such positions.
  std::vector<Index> sample(const std::vector<Index>& values, Index count) {
    return take(values, sample(std::ssize(values), count));
  }

 private:
  std::uint64_t state_;
};

}  // namespace ulmus
