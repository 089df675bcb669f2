// A model's assessment and profile in its file. Both are optional in every format.
#pragma once

#include "model/model_data.hpp"
#include "model/safetensors.hpp"

namespace ulmus {

void write_trust(const ModelData& model, Json& description, TensorWriter& file);

// The rest of `model` must have been read.
void read_trust(const Json& description, const TensorReader& file, ModelData& model);

}  // namespace ulmus
