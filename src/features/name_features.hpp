// Puts the classes' names among the texts, where each can stand for a labelled row.
#pragma once

#include <vector>

#include "ulmus/matrix.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// Names differ from texts in a way that they all share, which would make them each other's
// neighbours. And a few words are a poor sample of a class. So, with the texts and the names each
// centred, this runs soft k-means on the sphere, where each centre stays halfway to its name.
// Tags make no clusters, so their names are only centred. `texts` are the rows of `features` that
// count.
void place_names(const Matrix<float>& features, const std::vector<Index>& texts, Task task,
                 MatrixView<float> names);

}  // namespace ulmus
