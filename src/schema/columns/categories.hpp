// The rules for categories: which one a cell names, and which of a model's categories it is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/columns/features.hpp"

namespace ulmus {

// Makes column j of `values` positions in its sorted categories, which it returns.
template <class T>
std::vector<std::string> read_categories(const Table& table, const ColumnChoice& choice,
                                         Matrix<T>& values, Index j);

// What a model file holds in place of a rare category. Numbers and marks of a missing value stay as
// they are, since arrays and cells are matched to those by their value.
ULMUS_API std::string hashed_category(const std::string& name);

// For each of `given`, its position among `known`, or -1. It is the one that is spelt the same, or
// else the only one that has its spelling_key() or its value as a number, as 2134 has that of
// 02134. Any of `known` may be hashed.
std::vector<Index> match_categories(std::span<const std::string> known,
                                    std::span<const std::string> given);

// Warns of the column's categories that a model does not know.
void warn_of_new_categories(std::span<const std::string> known, const std::vector<Column>& columns,
                            Index j, Summary& summary);

// Gives the categories of text column j that have one spelling_key() their commonest spelling, with
// a warning. Single letters stay apart, as do short codes such as Aa and AA in a column of those,
// and all in a table that is read in parts.
void merge_spellings(Features& features, Index j, bool has_all_rows, Summary& summary);

}  // namespace ulmus
