// A spreadsheet that saves a CSV file again spells 2.10 as 2.1, 007 as 7, and 1-2 as a date.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

bool may_be_respelt(const std::string& label);

// The column ulmus_written: each label in brackets, which a spreadsheet leaves alone.
OutputColumn written_column(std::span<const std::string> labels);

// The labels in that column of a sheet. Empty if it has none.
std::vector<std::string> written_labels(const Table& sheet);

// Gives `answers` their spelling back, with a warning: the one `written` for their row, or else the
// only one among those and the `classes` that fits. A spelling that some answer has was not lost.
void restore_spellings(std::span<const std::string> written, std::span<const std::string> classes,
                       std::vector<std::string>& answers, Summary& summary);

}  // namespace ulmus
