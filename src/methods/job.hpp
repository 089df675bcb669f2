// What a method is given.
#pragma once

#include "core/fail.hpp"
#include "methods/whole_data.hpp"
#include "model/model_data.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

struct Job {
  const Context& context;
  const Options& options;
  Summary& summary;
  // Set if the rows at hand are only a sample.
  WholeData* whole = nullptr;

  template <class... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) const {
    add_once(summary.notes, fmt::format(text, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warn(fmt::format_string<Args...> text, Args&&... args) const {
    add_once(summary.warnings, fmt::format(text, std::forward<Args>(args)...));
  }

  static void add_once(std::vector<std::string>& list, std::string text) {
    if (std::ranges::count(list, text) == 0) list.push_back(std::move(text));
  }
};

// What a method gives back.
struct Outcome {
  Predictor predictor{};
  // Each row's class probabilities, where the method knows better than its predictor.
  Matrix<double> probabilities{};
  // Some labelled rows, and their class probabilities from fits that left them out.
  std::vector<Index> tested{};
  Matrix<double> held_out{};
};

// The kind and size of a hidden layer.
struct LayerShape {
  Activation activation;
  Index n_hidden;
};

inline constexpr LayerShape usual_layer{Activation::sigmoid, 1000};

// `fallback`, as far as the options leave it open.
inline LayerShape layer_shape(const Options& options, LayerShape fallback) {
  return {options.activation.value_or(fallback.activation),
          options.n_hidden.value_or(fallback.n_hidden)};
}

}  // namespace ulmus
