// A whole file, read, embedded and with its labels.
#pragma once

#include <string>

#include "schema/dataset.hpp"

namespace ulmus {

struct DataFileContents {
  Dataset data;
  Labels labels{};
  Summary summary{};
  Polls polls{};
  Task task = Task::classify;
  std::string unit{};     // Of the values, if their cells spell one.
  ReadOptions reading{};  // Set for a sample, whose file is read again for its other rows.
};

// Of a table that has been read, and learns from no other file.
DataFileContents contents_of(const Context& context, Table table, const ReadRequest& request);

DataFileContents read_contents(const Context& context, const std::string& source,
                               const ReadRequest& request);

// The header of a sheet's column of answers.
inline std::string answers_title(const Labels& labels) {
  return labels.name.empty() ? "label" : labels.name;
}

// A sheet's column of labels, each as a cell of TargetCells spells it.
OutputColumn labels_column(std::string name, std::vector<std::string> cells, Task task);

}  // namespace ulmus
