// The rules that tell numbers, categories, dates and durations apart.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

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
  // See Column.
  std::vector<std::string> missing{};
  std::optional<bool> day_first{};
  std::string unit{};
};

// Whether the choice names this row's text cell as missing.
bool is_marked_missing(const Table& table, const ColumnChoice& choice, Index row);

struct Features {
  std::vector<Column> columns{};
  Numbers values{};  // As Samples holds them.

  Samples samples() const {
    return std::visit([&](const auto& held) { return Samples(held.view(), columns); }, values);
  }
};

// Settles each column's kind, and reads its cells. The table's numbers move to the result.
Features read_features(Table& table, const std::vector<ColumnChoice>& choices, Summary& summary);

}  // namespace ulmus
