// Terms' outputs for variants of a row, each of which differs from it in a few inputs. The time
// for a variant does not grow with the number of inputs.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "learners/terms/term.hpp"

namespace ulmus {

// The inputs that differ, with their new values.
using InputChanges = std::vector<Entry>;

// Any thread may use it. The terms must outlive it.
class TermVariants {
 public:
  explicit TermVariants(std::span<const Term> terms);

  // Variants x outputs, as term_outputs() would give them.
  Matrix<double> outputs(std::span<const double> row, std::span<const InputChanges> variants) const;

  // A hidden layer as a function of z'W and |z|^2, where z is the inputs times their scale.
  struct Layer {
    std::vector<double> scale{};
    Matrix<double> weights{};  // W, inputs x neurons.
    std::function<void(double norm, std::span<double> products)> activate{};
    Matrix<double> output{};  // Outputs x neurons.
  };

 private:
  std::span<const Term> terms_;
  std::vector<Layer> layers_;  // For each term. One without neurons has no weights.
};

}  // namespace ulmus
