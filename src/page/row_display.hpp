// A row as a person would read it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "features/input_map.hpp"
#include "schema/dataset.hpp"

namespace ulmus {

using Json = nlohmann::json;

class RowDisplay {
 public:
  // `data` must outlive it. `map` tells whether its numbers share a unit.
  RowDisplay(const Dataset& data, const InputMap& map);

  // Its `cells`, each with a name, a kind and a text, and its `pixels` if it may be a square
  // picture.
  Json of(Index row) const;

  // As the file has it. An array's cells have no text.
  std::string_view cell_text(Index row, Index column) const;

  // Throws unless this cell names an image.
  std::string image_path(Index row, Index column) const;

 private:
  std::vector<double> values(Index row) const;
  Json pixels(const std::vector<double>& values) const;

  const Dataset& data_;
  Samples samples_;
  std::vector<Index> fields_;         // For each column of a table; empty for an array.
  std::vector<Index> pixel_columns_;  // Empty unless they make a square.
};

}  // namespace ulmus
