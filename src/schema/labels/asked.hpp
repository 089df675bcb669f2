// The columns in which a sheet says how its rows were asked for: ulmus_asked, ulmus_weight,
// and for screened rows ulmus_search, ulmus_turn and ulmus_not.
#pragma once

#include <span>
#include <vector>

#include "io/format.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// For each row, or empty if the table has no such column. A word that is not known, such as one
// typed beside an added row, means that a person picked the row.
std::vector<Provenance> read_asked(const Table& table);

// The last three. A row that was read in several searches has an entry for each.
std::vector<OutputColumn> screening_columns(std::span<const Provenance> rows);

// The weights are left out where all are 1, and the last three columns where they would be empty.
std::vector<OutputColumn> asked_columns(std::span<const Provenance> rows);

}  // namespace ulmus
