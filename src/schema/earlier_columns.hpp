// What an earlier file's columns must be like, to be joined to the data's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/dataset.hpp"
#include "schema/joined_table.hpp"

namespace ulmus {

// Throws unless both are tables, or both dense arrays.
void require_one_form(const Table& earlier, const Table& data);

// Three axes of the `data` are a stack of images, if an earlier array has rows of their size.
void restack_like(const Table& earlier, Table& data);

// Notes the columns that only an `earlier` table has, once its target is known. Throws if they have
// no names, as the others may then be out of step with the data's.
void leave_out_extras(const Table& earlier, const Table& data, Summary& summary);

// Throws for a column with numbers in one file and text in the other. Joined, it would be
// categories that only tell the files apart.
void refuse_other_kinds(const AlignedTable& file, const Table& data, const ReadOptions& options);

// The data's fields that the fit learns from, or groups by.
std::vector<Index> needed_fields(const Dataset& data, const ReadOptions& options);

// Throws unless the file of this `name` has one of its `fields` for each that is `needed`.
void require_fields(const std::string& name, const std::vector<std::optional<Index>>& fields,
                    std::vector<Index> needed, const Table& data);

// The fit refuses such a value too, but would not know its file. `n_own` rows are the data's.
void refuse_infinite_values(const Dataset& joined, Index n_own);

}  // namespace ulmus
