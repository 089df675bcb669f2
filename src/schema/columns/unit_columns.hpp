// Columns of numbers that are written with a unit.
#pragma once

#include <string>

#include "schema/columns/features.hpp"

namespace ulmus {

// Whether the first cells of a column of numbers have a currency or per cent sign.
bool starts_with_signs(const Table& table, Index field);

// The unit of most of the column's cells, if nine in ten are numbers with that unit or none, and
// the rest are not levels like them. It is empty for plain numbers. Warns of a column that mixes
// units. A column that `may_be_durations` has one only if that may well mean something else.
std::string shared_unit(const Table& table, const ColumnChoice& choice, bool may_be_durations,
                        Summary& summary);

// Warns of fractions in a column that a model, or an earlier batch, has in per cents.
void check_unit(const Table& table, const ColumnChoice& choice, Summary& summary);

// Replaces each cell of `values` that is not missing by its number of `unit`. One that has no such
// number becomes missing, with a warning.
void read_in_unit(const Table& table, Index field, const std::string& unit,
                  MatrixView<double> values, Summary& summary);

}  // namespace ulmus
