// The stages of `auto` that an ablation, or a fit for its own rows alone, can leave out.
#pragma once

#include <set>
#include <string>

namespace ulmus {

// Of "graph", "discriminant", "kernel", "root kernel", "linear", "forest", "boosting",
// "class sizes", "mbo" and "networks". A fit that a user asks for omits none.
using Omitted = std::set<std::string, std::less<>>;

// The rows get the same results, but the model may then serve only for its data().
inline Omitted without_networks() { return {"networks"}; }

}  // namespace ulmus
