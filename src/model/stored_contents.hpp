// A column of texts or images in the model file.
#pragma once

#include <string>

#include "model/safetensors.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Adds to the column's `entry`. Its tensors' names start with `prefix`.
void write_content_map(const Column& column, const std::string& prefix, Json& entry,
                       TensorWriter& file);
void read_content_map(const Json& entry, const std::string& prefix, const TensorReader& file,
                      Column& column);

}  // namespace ulmus
