// The benchmarks' way to measure what each stage of `auto` earns. It is no part of the public
// interface.
#pragma once

#include <string>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

// label()'s transduction under the recipes of ablation().
ULMUS_API Matrix<double> label_without(const Context& context, const Samples& samples,
                                       const Labels& labels, const Options& options,
                                       const std::vector<std::string>& stages);

}  // namespace ulmus
