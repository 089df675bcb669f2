// Several people who label one file. docs/colleagues.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// One of the people, and which part of the rows is theirs, from 1.
struct Annotator {
  std::string name{};
  Index part = 1;
  Index n_parts = 1;
};

// The rows that one person may still be asked about.
struct Assignment {
  std::vector<Index> own{};  // In rising order. No other part has them.
  // A random sample that every part gets in this order, even where a colleague has answered.
  std::vector<Index> shared{};
};

// One question in three is a shared row, while there are any.
inline constexpr Index questions_per_shared_row = 3;

}  // namespace ulmus
