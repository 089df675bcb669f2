// The stages of `auto` that an ablation, or a fit for its own rows alone, can leave out.
#pragma once

#include <set>
#include <string>

namespace ulmus {

// Of "graph", "discriminant", "kernel", "root kernel", "linear", "forest", "boosting",
// "class sizes" and "mbo". A fit that a user asks for omits none. Without "networks", the rows get
// the same results, but the model may serve only for its data().
using Omitted = std::set<std::string, std::less<>>;

}  // namespace ulmus
