// The parts of a model in its file, each in a stored_*.cpp. A writer adds its tensors to the file.
// A reader checks every size and index.
#pragma once

#include <string>
#include <vector>

#include "model/model_data.hpp"
#include "model/safetensors.hpp"

namespace ulmus {

// The record of a fit's options has keys and spellings that do not follow the flags. No prediction
// depends on it, so an unknown key or value is passed over, and an absent one keeps its default.
Json store_options(const Options& options);
Options stored_options(const Json& record);

// A column of texts or images, in the column's `entry`. Its tensors' names start with `prefix`.
void write_content_map(const Column& column, const std::string& prefix, Json& entry,
                       TensorWriter& file);
void read_content_map(const Json& entry, const std::string& prefix, const TensorReader& file,
                      Column& column);

Json write_tabular_map(const TabularMap& map, TensorWriter& file);
TabularMap read_tabular_map(const Json& entry, Index n_sources, const TensorReader& file);

// Any terms but networks.
Json write_terms(const std::vector<Term>& terms, TensorWriter& file);
std::vector<Term> read_terms(const Json& entries, Index n_inputs, const TensorReader& file);

// The calibration, coverage, assessment and profile. The rest of `model` must be read before them.
void write_trust(const ModelData& model, Json& description, TensorWriter& file);
void read_trust(const Json& description, const TensorReader& file, ModelData& model);

}  // namespace ulmus
