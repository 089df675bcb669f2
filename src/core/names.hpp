// The spelling of each enumerator in flags and keywords. Model files have their own.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "ulmus/options.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

template <class... Text>
constexpr auto spellings(Text... text) {
  return std::array{std::string_view(text)...};
}

// Each list follows its enum's order.
constexpr auto names(Method /*tag*/) { return spellings("auto", "elm", "pelm", "selm", "kelm"); }
constexpr auto names(Task /*tag*/) { return spellings("classify", "regress", "multilabel"); }
constexpr auto names(Activation /*tag*/) {
  return spellings("sigmoid", "tanh", "relu", "sine", "rbf", "normalized-rbf");
}
constexpr auto names(Scale /*tag*/) {
  return spellings("auto", "none", "center", "standard", "minmax", "pixel", "pixel-signed",
                   "unit-norm");
}
constexpr auto names(ClassWeight /*tag*/) { return spellings("none", "balanced", "golden"); }
constexpr auto names(Ensemble /*tag*/) { return spellings("none", "voting", "validated"); }
constexpr auto names(GraphKind /*tag*/) { return spellings("l1", "knn", "lle", "fused"); }
constexpr auto names(GraphWeights /*tag*/) { return spellings("symmetric", "raw"); }
constexpr auto names(Formulation /*tag*/) { return spellings("paper", "objective", "propagate"); }
constexpr auto names(Precision /*tag*/) { return spellings("auto", "float64"); }
constexpr auto names(Asked /*tag*/) {
  return spellings("given", "random", "chosen", "picked", "confirmed", "corrected", "screened");
}

template <class Enum>
std::string_view name_of(Enum value) {
  return names(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> named(std::string_view name) {
  const auto all = names(Enum{});
  const auto found = std::find(all.begin(), all.end(), name);
  if (found == all.end()) return std::nullopt;
  return static_cast<Enum>(found - all.begin());
}

}  // namespace ulmus
