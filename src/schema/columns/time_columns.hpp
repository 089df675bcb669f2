// Columns of dates and of durations.
#pragma once

#include <optional>

#include "schema/columns/features.hpp"

namespace ulmus {

// ColumnKind::date or ColumnKind::duration, if nine in ten of a sample of the column's cells are.
// `values` is that column as feature_value() reads it.
std::optional<ColumnKind> time_kind(const Table& table, Index field,
                                    MatrixView<const double> values);

// Replaces each cell of `values` that is not missing by its seconds, and settles how the
// column spells times. One that cannot be read becomes missing, with a warning.
void read_times(const Table& table, const ColumnChoice& choice, Column& column,
                MatrixView<double> values, Summary& summary);

}  // namespace ulmus
