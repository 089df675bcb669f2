// What the rules for columns take and make.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/cells.hpp"
#include "io/table.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// A feature column of a table.
struct ColumnChoice {
  Index field = 0;
  std::optional<ColumnKind> kind{};  // Set if the options or a model decide it.
  // The categories that a model has for it. A cell that spells one is that one, whatever else it
  // might mean.
  std::span<const std::string> known_categories{};
  // These two mean what they do in Column.
  std::vector<std::string> missing{};
  std::string unit{};
  // The column as a model, or the first batch, has it. That settles how its times are read.
  const Column* earlier = nullptr;
  // The count of numbers in each cell, if it holds vectors. Its own kind is then `ignored`.
  Index vector_length = 0;
};

// Whether the choice names this row's text cell as missing.
inline bool is_marked_missing(const Table& table, const ColumnChoice& choice, Index row) {
  return !choice.missing.empty() &&
         std::ranges::count(choice.missing, canonical(table.text->cell(row, choice.field),
                                                      table.dialect.decimal)) > 0;
}

struct Features {
  std::vector<Column> columns{};
  Numbers values{};  // Each kind of column is coded as ColumnKind says.

  Samples samples() const {
    return std::visit([&](const auto& held) { return Samples(held.view(), columns); }, values);
  }
};

}  // namespace ulmus
