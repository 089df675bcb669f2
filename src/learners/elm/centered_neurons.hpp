#pragma once

#include <memory>

#include "learners/elm/hidden_layer.hpp"

namespace ulmus {

// H less a sample's mean: neurons' means are large beside their variation, and would swamp it in
// low precision. In float32, the inputs' products are quantised to 16 bits if that adds little
// noise.
template <class T>
class CenteredNeurons {
 public:
  CenteredNeurons(const HiddenLayer& layer, const RowSource& inputs);

  // The rows from `first` on, as many as `out` holds, on the calling thread.
  void apply(Index first, Out<T> out) const;
  std::span<const T> mean() const { return mean_; }
  // The variance of an output's error, over that of the output.
  double noise() const { return noise_; }

 private:
  const RowSource& inputs_;
  std::unique_ptr<Neurons<T>> neurons_;
  std::vector<T> mean_;
  double noise_ = 0;
};

}  // namespace ulmus
