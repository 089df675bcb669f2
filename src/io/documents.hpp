// The texts of a folder's documents.
#pragma once

#include "io/table.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {

// Fills Table::documents, if that is what the rows are. One that cannot be read is named in a
// warning, and joins the unreadable rows.
void read_documents(const Context& context, const ReadOptions& options, Table& table);

}  // namespace ulmus
