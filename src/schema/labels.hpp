// The rules for labels: which cells mean "no label", and which spell one class.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {

struct TargetCells {
  // For each row: numbers in their canonical spelling, and empty where there is no label.
  std::vector<std::string> cells{};
  std::string name{};
};

// Turns a target's cells, as the source spells them, into those of TargetCells.
class TargetReader {
 public:
  explicit TargetReader(const ReadOptions& options, char decimal = '.');

  // Throws if a regression's target is no finite number.
  std::string operator()(std::string_view cell) const;

 private:
  Task task_;
  char decimal_;
  std::vector<std::string> markers_;
};

TargetCells column_targets(const Table& table, Index column, const ReadOptions& options);
TargetCells list_targets(const LabelList& list, const ReadOptions& options);

struct Spellings {
  // For each cell, the position of its class's most common one, or -1 if it is empty.
  std::vector<Index> usual{};
  // The different cells of each class that has several.
  std::vector<std::vector<std::string>> merged{};
};

// Cells that differ only in case are one class. They occur `counts` times.
Spellings usual_spellings(const std::vector<std::string>& cells, std::span<const Index> counts);

// How often each cell occurs.
using LabelCounts = std::map<std::string, Index>;

// Sets the classes and their type. Classes are sorted, numbers by their value.
void name_classes(const LabelCounts& counts, Labels& labels, Summary& summary);

// `labels`, which has its classes but no rows, with those of `target`.
Labels labels_like(Labels labels, const TargetCells& target, Task task);

// Both steps, and a check that the target looks like one.
Labels make_labels(const TargetCells& target, Task task, Summary& summary);

}  // namespace ulmus
