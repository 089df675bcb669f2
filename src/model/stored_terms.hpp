// What format 2 adds to a model file: a table's features, and the terms of a stacked model.
#pragma once

#include <vector>

#include "features/table_map.hpp"
#include "learners/terms/term.hpp"
#include "model/safetensors.hpp"

namespace ulmus {

// Each adds its tensors to the file, and returns its part of the description.
Json write_table_map(const TableMap& map, TensorWriter& file);
Json write_terms(const std::vector<Term>& terms, TensorWriter& file);

// Each checks every size and index.
TableMap read_table_map(const Json& entry, Index n_sources, const TensorReader& file);
std::vector<Term> read_terms(const Json& entries, Index n_inputs, const TensorReader& file);

}  // namespace ulmus
