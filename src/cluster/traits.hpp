// What a row has that could describe its cluster: its words, or its columns' levels.
#pragma once

#include <string>
#include <vector>

#include "features/input_map.hpp"

namespace ulmus {

struct Traits {
  std::vector<std::string> names{};
  std::vector<std::vector<Index>> of_rows{};  // Each row's different traits.
};

// Those of the `rows` in the map's columns. A text has its words, in lower case. A category has
// its value, as "country = FR". A number has the third of these rows that it is in, as "age high".
// An image has none.
Traits row_traits(const Samples& samples, const InputMap& map, const std::vector<Index>& rows);

}  // namespace ulmus
