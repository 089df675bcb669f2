// The fused graph: the default of `auto`, and open to `selm`.
#pragma once

#include <optional>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

struct FusedOptions {
  // Each row is coded over this many nearest rows.
  Index candidates = 30;
  // Neighbours in the Gaussian graph, and the width of its kernel.
  Index neighbors = 7;
  std::optional<double> width{};
};

// The sum of three graphs with rows that sum to 1, 1 and 1/2: squared kernel codes on the features,
// the same on the components, and Gaussian weights. Codes win on faces and objects, plain
// neighbours on digits and tabular data. The rows must be distinct.
SparseMatrix fused_weights(const Context& context, const RowSource& features,
                           const RowSource& components, const FusedOptions& options);

}  // namespace ulmus
