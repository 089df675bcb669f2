// Which rows to label next.
#pragma once

#include "ulmus/fit.hpp"

namespace ulmus {

enum class Selection {
  // Typical rows of different regions, away from the labels and where the classes are in doubt.
  informative,
  // A fair sample of the unlabelled rows, to measure accuracy on.
  random,
  // For classes: a random sample that favours doubtful rows, and is fair once it is weighted.
  audit,
};

struct Suggestions {
  std::vector<Index> rows{};
  Summary summary{};
  std::vector<Provenance> provenance{};  // For each of the rows.
};

// At most `count` unlabelled rows; informative ones come most useful first. No row needs a label
// yet. Of `options`, those for scaling and the graph apply, and the seed.
ULMUS_API Suggestions suggest(const Context& context, const Samples& samples, const Labels& labels,
                              Index count, Selection selection = Selection::informative,
                              const Options& options = {}, const SparseMatrix* graph = nullptr);

}  // namespace ulmus
