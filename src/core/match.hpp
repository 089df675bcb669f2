#pragma once

#include <utility>
#include <variant>

namespace ulmus {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// Calls the case that takes the variant's alternative. Leaving one out does not compile.
template <class Variant, class... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
  return std::visit(Overloaded<Cases...>{cases...}, std::forward<Variant>(variant));
}

}  // namespace ulmus
