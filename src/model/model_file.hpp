// The model file. docs/model-format.md describes it.
#pragma once

#include "model/model_data.hpp"

namespace ulmus {

inline constexpr int model_format_version = 2;

// The oldest format that holds the model, so that an older Ulmus opens all that it can.
int format_version_of(const ModelData& model);

std::string model_bytes(const ModelData& model);

// Checks every size, so that the result is safe to predict with whatever the bytes were.
ModelData parse_model(std::string_view bytes);

}  // namespace ulmus
