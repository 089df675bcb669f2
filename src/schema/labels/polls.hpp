// Who said what of the rows that named people answered.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

struct Vote {
  std::string annotator{};  // Empty for the one person whose sheets have no name.
  std::string label{};
  Provenance provenance{};
};

enum class Outcome { agreed, majority, tie, settled };

struct Poll {
  std::vector<Vote> votes{};  // One for each person.
  Outcome outcome = Outcome::agreed;

  bool is_disputed() const { return outcome == Outcome::majority || outcome == Outcome::tie; }
};

// By row.
using Polls = std::map<Index, Poll>;

}  // namespace ulmus
