#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/class_sizes.hpp"
#include "core/text.hpp"
#include "model/stored_names.hpp"
#include "model/stored_parts.hpp"

namespace ulmus {
namespace {

// Calls visit(key, field). A new option adds a line; a key never changes.
template <class SomeOptions, class Visit>
void for_each_stored(SomeOptions& options, Visit visit) {
  visit("method", options.method);
  visit("task", options.task);
  visit("n_hidden", options.n_hidden);
  visit("activation", options.activation);
  visit("C", options.C);
  visit("scale", options.scale);
  visit("n_components", options.n_components);
  visit("class_weight", options.class_weight);
  visit("class_prior", options.class_prior);
  visit("ensemble", options.ensemble);
  visit("n_members", options.n_members);
  visit("pretrain", options.pretrain);
  visit("graph", options.graph);
  visit("n_neighbors", options.n_neighbors);
  visit("kernel_width", options.kernel_width);
  visit("l1_alpha", options.l1_alpha);
  visit("l1_noise", options.l1_noise);
  visit("l1_positive", options.l1_positive);
  visit("l1_candidates", options.l1_candidates);
  visit("graph_weights", options.graph_weights);
  visit("formulation", options.formulation);
  visit("smoothness", options.smoothness);
  visit("seed", options.seed);
  visit("precision", options.precision);
  visit("layers", options.layers);
}

// Each value is a text, and "auto" stands for an empty one.
constexpr std::string_view empty_text = "auto";

template <class T>
std::string stored_text(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return stored_name(value);
  } else if constexpr (std::is_same_v<T, ClassSizes>) {
    return class_sizes_text(value);
  } else {
    return fmt::format("{}", value);
  }
}

template <class T>
std::string stored_text(const std::optional<T>& value) {
  return value ? stored_text(*value) : std::string(empty_text);
}

template <class T>
std::string stored_text(const std::vector<T>& values) {
  return values.empty() ? std::string(empty_text) : fmt::format("{}", fmt::join(values, ","));
}

template <class T>
std::optional<T> parse_stored(std::string_view text) {
  if constexpr (std::is_enum_v<T>) {
    return stored_value<T>(text);
  } else if constexpr (std::is_same_v<T, ClassSizes>) {
    return parse_class_sizes(text);
  } else if constexpr (std::is_same_v<T, bool>) {
    return text == "true";
  } else if constexpr (std::is_integral_v<T>) {
    return parse_index(text);
  } else {
    return parse_double(text);
  }
}

template <class T>
void restore(std::string_view text, T& value) {
  value = parse_stored<T>(text).value_or(value);
}

template <class T>
void restore(std::string_view text, std::optional<T>& value) {
  value = parse_stored<T>(text);
}

template <class T>
void restore(std::string_view text, std::vector<T>& values) {
  values.clear();
  for (const std::string_view item : split(text, ',')) {
    if (const std::optional<T> value = parse_stored<T>(item)) values.push_back(*value);
  }
}

}  // namespace

Json store_options(const Options& options) {
  Json record;
  for_each_stored(options,
                  [&](const char* key, const auto& value) { record[key] = stored_text(value); });
  // The file has a key for each of this option's two flags.
  record["rescale_hidden"] = stored_text(options.rescale_hidden == true);
  record["no_rescale_hidden"] = stored_text(options.rescale_hidden == false);
  return record;
}

Options stored_options(const Json& record) {
  Options options;
  const auto read = [&](const char* key, auto& value) {
    const auto found = record.find(key);
    if (found != record.end() && found->is_string())
      restore(found->template get<std::string>(), value);
  };
  for_each_stored(options, read);
  bool rescales = false;
  bool keeps_weights = false;
  read("rescale_hidden", rescales);
  read("no_rescale_hidden", keeps_weights);
  if (rescales || keeps_weights) options.rescale_hidden = rescales;
  return options;
}

}  // namespace ulmus
