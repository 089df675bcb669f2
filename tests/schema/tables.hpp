// Small tables, written as the text of a file.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/registry.hpp"
#include "plain.hpp"
#include "schema/dataset.hpp"

namespace ulmus::tables {

using Texts = std::vector<std::string>;

inline Table table_of(const std::string& text) {
  const ReadOptions options{.separator = ';', .decimal = '.', .header = true};
  return read_table(open_bytes(text, options), {options, {}});
}

// The header, and then line(i) for each row.
template <class Line>
std::string lines_of(std::string header, Index n_rows, Line line) {
  for (Index i = 0; i < n_rows; ++i) header += "\n" + line(i);
  return header + "\n";
}

inline Dataset dataset_of(const std::string& text, const ReadOptions& options = {},
                          const std::optional<Layout>& layout = {}) {
  return interpret(table_of(text), {options, layout});
}

// All the warnings, one on each line.
inline std::string warnings_of(const Summary& summary) {
  return fmt::format("{}", fmt::join(warning_texts(summary), "\n"));
}

}  // namespace ulmus::tables

#define EXPECT_WARNING(summary, text) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, ulmus::tables::warnings_of(summary))
