// Which categories a model file may spell out. A rare one may be a name or an address.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

// The categories that twenty rows have, or else three that are a twentieth of all.
std::set<std::string> common_categories(const Samples& samples);

// The `fitted` columns, with each category spelt as the samples spell it, if they have it.
std::vector<Column> spelt_as_in(const Samples& samples, std::vector<Column> fitted);

}  // namespace ulmus
