// Whether new rows fall outside what a model was trained on.
#pragma once

#include <vector>

#include "model/model_data.hpp"

namespace ulmus {

// Counts over any number of batches. The model must outlive it.
class Drift {
 public:
  explicit Drift(const ModelData& model);

  void add(const Samples& samples);
  void warn_of_columns(Summary& summary) const;

 private:
  struct Counts {
    double n_cells = 0;
    double n_outside = 0;
    double example = 0;  // Of those outside.
  };

  const ModelData& model_;
  std::vector<Counts> counts_;
};

}  // namespace ulmus
