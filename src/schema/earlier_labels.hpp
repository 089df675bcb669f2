// The rows of all earlier files, each once and with one label.
#pragma once

#include <vector>

#include "schema/joined_table.hpp"
#include "schema/labels/target_cells.hpp"

namespace ulmus {

struct EarlierLabels {
  std::vector<EarlierRow> rows{};
  TargetCells target{};
};

// `targets` has each file's labels. A sheet repeats rows of its file and of other sheets, with the
// same number and cells. Its answers for those count as a label file's do for the data.
EarlierLabels merge_earlier_labels(const std::vector<AlignedTable>& files,
                                   const std::vector<TargetCells>& targets, Task task,
                                   Summary& summary);

}  // namespace ulmus
