// Dealing a file's rows to several people, who need not hear of each other's answers.
#pragma once

#include "schema/file_contents.hpp"
#include "ulmus/colleagues.hpp"

namespace ulmus {

// A row's part follows a hash of its cells, so the parts are random samples that outlast a sort.
// Rows that the person has answered in a label file are left out. Throws as check_annotator() does.
Assignment assign_rows(const DataFileContents& contents, const Annotator& annotator);

}  // namespace ulmus
