// The row weights of W-ELM (Zong, Huang and Chen 2013). Every classifier takes them.
#pragma once

#include <span>
#include <vector>

#include "core/targets.hpp"

namespace ulmus {

// The weight for each class of these sizes: 1 / size, and under the golden scheme 0.618 / size for
// a class above the mean size. Empty for ClassWeight::none.
std::vector<double> class_weights(ClassWeight scheme, std::span<const double> sizes);

// Multiplies each labelled row's weight by its class's. Empty `weights` change nothing.
void weigh_classes(std::span<const double> weights, Targets& targets);

// Weighs the rows by a scheme's weights for the class sizes among them.
Targets class_weighted(ClassWeight scheme, Targets targets);

}  // namespace ulmus
