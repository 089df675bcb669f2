#pragma once

#include "learners/elm/hidden_layer.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// f(x) = h(x) output + output_bias.
struct Network {
  HiddenLayer layer{};
  Matrix<double> output{};  // Neurons x outputs.
  std::vector<double> output_bias{};
  // Output weights that were fitted in float64 may be too large for float32 neurons.
  bool float64 = false;
};

// f(x) for every row. Tiles have a fixed size, so the result does not depend on the thread count.
Matrix<double> network_outputs(const Context& context, const Network& network,
                               const RowSource& inputs);

}  // namespace ulmus
