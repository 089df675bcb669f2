// A row as a person would read it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "features/input_map.hpp"
#include "schema/dataset.hpp"

namespace ulmus {

using Json = nlohmann::json;

// The cells of the data's columns, as its file has them. An array's have no text.
class CellTexts {
 public:
  // `data` must outlive it.
  explicit CellTexts(const Dataset& data);

  bool has(Index column) const { return column < std::ssize(fields_); }
  // Such a column is part of the label, and no cell of the row.
  bool holds_a_tag(Index column) const;
  std::string_view operator()(Index row, Index column) const;

 private:
  const Table& table_;
  std::vector<Index> fields_;
};

class RowDisplay {
 public:
  // `data` must outlive it. `map` tells whether its numbers share a unit.
  RowDisplay(const Dataset& data, const InputMap& map);

  // Its `cells`, each with a name, a kind and a text, and its `pixels` if it may be a square
  // picture.
  Json of(Index row) const;

  // Throws unless this cell names an image.
  std::string image_path(Index row, Index column) const;

 private:
  std::vector<double> values(Index row) const;
  Json pixels(const std::vector<double>& values) const;

  const Dataset& data_;
  Samples samples_;
  CellTexts texts_;
  std::vector<Index> pixel_columns_;  // Empty unless they make a square.
};

}  // namespace ulmus
