#pragma once

#include "features/statistics.hpp"
#include "learners/elm/normal_equations.hpp"

namespace ulmus {

// What a hidden layer's output is fitted to.
enum class Goal { labels, inputs };

// All the rows of a fit that holds only a sample of them. Whatever is a sum over rows comes from
// here; the sample gives what is drawn, and the rows that choose C and calibrate.
class WholeData {
 public:
  virtual ~WholeData() = default;

  virtual Index rows() const = 0;
  // With the unlabelled rows, which an autoencoder sees too.
  virtual double total_weight() const { return static_cast<double>(rows()); }
  // Of a regression's targets, or of the tags.
  virtual std::span<const ColumnStatistics> target_statistics() const { return {}; }
  virtual NormalEquations sums(const HiddenLayer& layer, Goal goal, bool float64) = 0;
};

// The rows at hand, and the whole data if they are only a sample of it.
struct TrainingInputs {
  const RowSource& rows;
  WholeData* whole = nullptr;

  Index whole_rows() const { return whole != nullptr ? whole->rows() : rows.rows(); }
  // Empty if those of the rows at hand are all there is.
  std::span<const ColumnStatistics> target_statistics() const {
    return whole != nullptr ? whole->target_statistics() : std::span<const ColumnStatistics>();
  }
};

}  // namespace ulmus
