#include "core/class_weights.hpp"

#include "core/arrays.hpp"

namespace ulmus {

std::vector<double> class_weights(ClassWeight scheme, std::span<const double> sizes) {
  if (scheme == ClassWeight::none) return {};
  const double mean_size = sum(sizes) / static_cast<double>(sizes.size());
  return transformed(sizes, [&](double size) {
    return (scheme == ClassWeight::golden && size > mean_size ? 0.618 : 1) / size;
  });
}

void weigh_classes(std::span<const double> weights, Targets& targets) {
  if (weights.empty()) return;
  targets.weights.resize(targets.rows(), 1);
  for (const Index row : labeled_rows(targets)) {
    targets.weights[row] *= weights[targets.classes().indices[row]];
  }
}

Targets class_weighted(ClassWeight scheme, Targets targets) {
  weigh_classes(class_weights(scheme, class_sizes(targets)), targets);
  return targets;
}

}  // namespace ulmus
