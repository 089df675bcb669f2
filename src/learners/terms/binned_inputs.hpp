// The inputs of trees, in bins, and the sums of rows' moments over those bins.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/row_source.hpp"
#include "learners/terms/trees.hpp"

namespace ulmus {

// What a tree adds up for each row: the descent of the loss against each output, its curvature
// against each or one for all, and a count of 1. Zeros pad a row to whole vectors.
class Moments {
 public:
  static constexpr Index lanes = 4;

  Moments(Index n_rows, Index n_outputs, bool shares_curvature);

  Index n_outputs() const { return n_outputs_; }
  Index width() const { return values_.cols(); }
  Index curvature_at(Index output) const { return std::min(n_outputs_ + output, count_at_ - 1); }
  Index count_at() const { return count_at_; }
  const float* of_row(Index row) const { return &values_(row, 0); }

  void set(Index row, Index output, double descent, double curvature) {
    values_(row, output) = static_cast<float>(descent);
    values_(row, curvature_at(output)) = static_cast<float>(curvature);
  }

  // sums += more, for rows of that `width`. One vector is usual, and needs no loop.
  static void add(const float* __restrict more, Index width, float* __restrict sums) {
    for (Index k = 0; k < lanes; ++k) sums[k] += more[k];
    for (Index first = lanes; first < width; first += lanes) {
      for (Index k = first; k < first + lanes; ++k) sums[k] += more[k];
    }
  }

 private:
  Index n_outputs_;
  Index count_at_;
  Matrix<float> values_;
};

// The inputs from `first_feature` on, each in 256 equal bins from its least value to its greatest.
//
// Each bin that a feature uses has a slot, but for bin 0. That is where most rows of an indicator
// lie, and a total implies it.
class BinnedInputs {
 public:
  BinnedInputs(const RowSource& inputs, Index first_feature);

  Index rows() const { return bins_.cols(); }
  Index n_features() const { return bins_.rows(); }
  std::span<const std::uint8_t> bins(Index feature) const { return bins_.row(feature); }

  Index n_slots() const { return std::ssize(bin_in_slot_); }
  // A feature's slots end where the next one's start, and are in the order of their bins.
  Index first_slot(Index feature) const { return first_slots_[feature]; }
  int bin_in(Index slot) const { return bin_in_slot_[slot]; }
  // Slots x moments: the sums over these rows.
  Matrix<float> histogram(const Moments& moments, std::span<const std::int32_t> rows) const;

  // Turns the features and bins that `trees` split at into inputs and their values.
  void unbin(Trees& trees) const;

 private:
  void assign_slots();

  Index first_feature_;
  Matrix<std::uint8_t> bins_;  // Features x rows.
  std::vector<double> least_;
  std::vector<double> width_;
  std::vector<Index> first_slots_{0};
  std::vector<std::uint8_t> bin_in_slot_;
  // Each row's slots, one row after the other.
  std::vector<Index> row_starts_{0};
  std::vector<std::int32_t> slots_;
};

}  // namespace ulmus
