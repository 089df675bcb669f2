// The files of ReadOptions::learn_from. Their rows are joined to the data's before any column has a
// meaning, so that the rules see what they would see in one file.
#pragma once

#include "schema/dataset.hpp"

namespace ulmus {

class EarlierFiles {
 public:
  // As interpret(), but with the earlier files' rows after those of `table`, which `source` names.
  Dataset interpret_with(const std::string& source, Table table, const ReadRequest& request);

  // Takes those rows out of the table, which then has the rows to show and to write.
  void keep_own_table(Dataset& data);

 private:
  Table own_;
};

}  // namespace ulmus
