#pragma once

#include "ulmus/options.hpp"

namespace ulmus {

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

// Up to this many rows, the kernel ELM is exact and takes about a second for each C.
inline constexpr LayerShape usual_kernel{Activation::rbf, 4000};

// The layer of the method that the options name, if that is not `auto`.
inline LayerShape method_layer(const Options& options) {
  return layer_shape(options, options.method == Method::kelm ? usual_kernel : usual_layer);
}

}  // namespace ulmus
