// Telling a file's format from its bytes.
#pragma once

#include "table/array.hpp"
#include "table/text_table.hpp"

namespace ulmus {

// Arrays, or else decoded text.
struct Content {
  std::optional<LabeledArray> arrays{};
  std::string text{};
  Dialect dialect{};
};

bool is_mat(std::string_view bytes);

// Names the formats that are often mistaken for a data file.
void refuse_other_formats(std::string_view bytes, std::string_view source);

// `source` is a path, "-", or "FILE.mat:VARIABLE".
Content read_content(const std::string& source, const ReadOptions& options, Wanted wanted);

}  // namespace ulmus
