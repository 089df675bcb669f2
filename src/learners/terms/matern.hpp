// A hidden layer of Matérn 3/2 kernels, each centred on a training row.
#pragma once

#include <vector>

#include "linalg/blas.hpp"

namespace ulmus {

// h(x) = (1 + r) exp(-r), where r = |x scale - centre|.
struct MaternLayer {
  std::vector<double> scale{};  // For each input.
  Matrix<float> centers{};      // Neurons x inputs, already scaled.
};

// Multiplies each column by its scale.
Matrix<double> scaled_columns(In<double> rows, const std::vector<double>& scale);

// A layer made ready to run. It must outlive this.
class MaternNeurons {
 public:
  explicit MaternNeurons(const MaternLayer& layer);
  // Rows x neurons.
  Matrix<double> operator()(In<double> inputs) const;

 private:
  const MaternLayer& layer_;
  Matrix<double> centers_;
  std::vector<double> norms_;
};

// Replaces each squared distance r^2 by (1 + r) exp(-r), and sets `decay` to exp(-r).
void apply_matern(std::span<double> values, std::span<double> decay);

}  // namespace ulmus
