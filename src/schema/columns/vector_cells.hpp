// Columns whose cells each spell a vector, as "[0.1, 0.2]" or NumPy's "[0.1 0.2]".
#pragma once

#include <span>
#include <vector>

#include "schema/columns/features.hpp"

namespace ulmus {

// The count of numbers in the column's cells, or 0 unless nine in ten of a sample have as many.
Index vector_length(const Table& table, Index field);

// The same by the columns that a model or a first batch made of it: NAME[0], NAME[1] and so on.
Index vector_length(const Table& table, Index field, std::span<const Column> fitted);

std::string element_name(const std::string& name, Index position);

// Adds a column of numbers for each position of the choices' vectors, after all others.
void add_vector_columns(const Table& table, const std::vector<ColumnChoice>& choices,
                        Features& features);

}  // namespace ulmus
