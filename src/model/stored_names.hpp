// How model files spell each enumerator. These belong to the format: a flag may be renamed, and an
// enum reordered, but a name here never changes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ulmus/options.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

template <class Enum>
using StoredNames = std::vector<std::pair<Enum, std::string_view>>;

inline StoredNames<Method> stored_names(Method /*tag*/) {
  using enum Method;
  return {{automatic, "auto"}, {elm, "elm"}, {pelm, "pelm"}, {selm, "selm"}, {kelm, "kelm"}};
}
inline StoredNames<Task> stored_names(Task /*tag*/) {
  using enum Task;
  return {{classify, "classify"}, {regress, "regress"}, {multilabel, "multilabel"}};
}
inline StoredNames<Activation> stored_names(Activation /*tag*/) {
  using enum Activation;
  return {{sigmoid, "sigmoid"}, {tanh, "tanh"}, {relu, "relu"},
          {sine, "sine"},       {rbf, "rbf"},   {normalized_rbf, "normalized-rbf"}};
}
inline StoredNames<Scale> stored_names(Scale /*tag*/) {
  using enum Scale;
  return {{automatic, "auto"},
          {none, "none"},
          {center, "center"},
          {standard, "standard"},
          {minmax, "minmax"},
          {pixel, "pixel"},
          {pixel_signed, "pixel-signed"},
          {unit_norm, "unit-norm"}};
}
inline StoredNames<ClassWeight> stored_names(ClassWeight /*tag*/) {
  using enum ClassWeight;
  return {{none, "none"}, {balanced, "balanced"}, {golden, "golden"}};
}
inline StoredNames<Ensemble> stored_names(Ensemble /*tag*/) {
  using enum Ensemble;
  return {{none, "none"}, {voting, "voting"}, {validated, "validated"}};
}
inline StoredNames<GraphKind> stored_names(GraphKind /*tag*/) {
  using enum GraphKind;
  return {{l1, "l1"}, {knn, "knn"}, {lle, "lle"}, {fused, "fused"}};
}
inline StoredNames<GraphWeights> stored_names(GraphWeights /*tag*/) {
  using enum GraphWeights;
  return {{symmetric, "symmetric"}, {raw, "raw"}};
}
inline StoredNames<Formulation> stored_names(Formulation /*tag*/) {
  using enum Formulation;
  return {{paper, "paper"}, {objective, "objective"}, {propagate, "propagate"}};
}
inline StoredNames<Precision> stored_names(Precision /*tag*/) {
  using enum Precision;
  return {{automatic, "auto"}, {float64, "float64"}};
}
inline StoredNames<ColumnKind> stored_names(ColumnKind /*tag*/) {
  using enum ColumnKind;
  return {{number, "number"},     {category, "category"}, {ignored, "ignored"}, {date, "date"},
          {duration, "duration"}, {text, "text"},         {image, "image"}};
}
inline StoredNames<LabelType> stored_names(LabelType /*tag*/) {
  using enum LabelType;
  return {{text, "text"}, {integer, "integer"}, {real, "real"}, {boolean, "boolean"}};
}

template <class Enum>
std::string stored_name(Enum value) {
  const StoredNames<Enum> all = stored_names(value);
  return std::string(
      all.at(std::ranges::find(all, value, &std::pair<Enum, std::string_view>::first) - all.begin())
          .second);
}

template <class Enum>
std::optional<Enum> stored_value(std::string_view name) {
  for (const auto& [value, stored] : stored_names(Enum{})) {
    if (stored == name) return value;
  }
  return std::nullopt;
}

}  // namespace ulmus
