// Whether new rows fall outside what a model was trained on.
#pragma once

#include <utility>
#include <vector>

#include "model/model_data.hpp"

namespace ulmus {

// Counts over any number of batches. The model must outlive it.
class Drift {
 public:
  explicit Drift(const ModelData& model);

  void add(const Samples& samples);
  // Returns whether any has drifted.
  bool warn_of_columns(Summary& summary) const;

 private:
  struct Counts {
    double n_values = 0;
    double n_gaps = 0;
    double n_outside = 0;
    double n_in_tails = 0;
    double example = 0;  // Of those outside.
  };

  // The share of the column's cells that have drifted, and the warning; 0 if it has not.
  std::pair<double, Message> verdict(Index column) const;

  const ModelData& model_;
  std::vector<Counts> counts_;
};

}  // namespace ulmus
