// What a column of texts or images holds. The column's values are positions in `cells`.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ulmus/context.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

struct Content {
  // The different texts, or the paths of the different images.
  std::vector<std::string> cells{};
  // The encoder's output for each cell. It has no columns if there is no encoder.
  Matrix<float> embeddings{};
  // Classes whose names act as labels. Their words are the last of `cells`, and no row has those.
  std::vector<std::string> named_classes{};
  // Embeds further texts in the same way. Null if there is no encoder.
  std::function<Matrix<float>(const Context&, std::span<const std::string>)> encode{};
  // Makes later calls of that quick, and holds the encoder's memory for it.
  std::function<void()> keep_encoder_loaded{};
  // Whether the cells come from files. One that is missing has then had its warning.
  bool is_of_files = false;
  // Of documents: each cell as it was read, with any markup.
  std::vector<std::string> as_read{};

  Index first_name() const { return std::ssize(cells) - std::ssize(named_classes); }
};

inline bool is_content(ColumnKind kind) {
  return kind == ColumnKind::text || kind == ColumnKind::image;
}

inline bool has_content(const Column& column) { return is_content(column.kind); }

inline bool is_used(const Column& column) { return column.kind != ColumnKind::ignored; }

}  // namespace ulmus
