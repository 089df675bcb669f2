// What to fit. option_fields() documents each field; an empty one is chosen from the data.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulmus/export.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

enum class Method { automatic, elm, pelm, selm, kelm };
enum class Task { classify, regress, multilabel };
enum class Activation { sigmoid, tanh, relu, sine, rbf, normalized_rbf };
enum class Scale { automatic, none, center, standard, minmax, pixel, pixel_signed, unit_norm };
enum class ClassWeight { none, balanced, golden };
enum class Ensemble { none, voting, validated };
enum class GraphKind { l1, knn, lle, fused };
enum class GraphWeights { symmetric, raw };
enum class Formulation { paper, objective, propagate };
enum class Precision { automatic, float64 };

struct Options {
  Method method = Method::automatic;
  Task task = Task::classify;
  std::optional<Index> n_hidden{};
  std::optional<Activation> activation{};
  std::vector<double> C{};
  Scale scale = Scale::automatic;
  std::optional<Index> n_components{};
  ClassWeight class_weight = ClassWeight::none;
  // Each class's size, in any unit. A map with no entry stands for equal sizes.
  std::optional<std::map<std::string, double>> class_prior{};
  Ensemble ensemble = Ensemble::none;
  std::optional<Index> n_members{};
  bool pretrain = false;
  std::optional<bool> rescale_hidden{};

  std::optional<GraphKind> graph{};
  std::optional<Index> n_neighbors{};
  std::optional<double> kernel_width{};
  double l1_alpha = 0.05;
  bool l1_noise = false;
  bool l1_positive = false;
  std::optional<Index> l1_candidates{};
  GraphWeights graph_weights = GraphWeights::symmetric;
  Formulation formulation = Formulation::paper;
  std::vector<double> smoothness{0.1};

  std::uint64_t seed = 0;
  Precision precision = Precision::automatic;

  std::vector<Index> layers{};

  bool operator==(const Options&) const = default;
};

// One field of Options as text. Flags, Python keywords and the model file all follow from these.
struct OptionField {
  std::string_view name;     // The field's name; its flag has hyphens for the underscores.
  std::string_view section;  // Its heading in the help: "Model", "Graph" or "Run".
  // What it accepts; empty for a switch, which takes "true" or "false". Options::rescale_hidden has
  // a switch for each of its values.
  std::string values;
  std::string_view help;
  // Throws OptionError for a value out of range. "auto" empties a field that can be empty.
  std::function<void(Options&, std::string_view)> set;
  std::function<std::string(const Options&)> get;
};

ULMUS_API std::span<const OptionField> option_fields();

// Sets the field called `name` from text.
ULMUS_API void set_option(Options& options, std::string_view name, std::string_view value);

// Throws OptionError for a value out of range or options that contradict each other.
ULMUS_API void validate(const Options& options);

}  // namespace ulmus
