// The stages of `auto` that an ablation can leave out.
#pragma once

#include <set>
#include <string>

namespace ulmus {

// Of "graph", "discriminant", "kernel", "root kernel", "linear", "forest", "boosting",
// "class sizes" and "mbo". A fit that a user asks for omits none.
using Omitted = std::set<std::string, std::less<>>;

}  // namespace ulmus
