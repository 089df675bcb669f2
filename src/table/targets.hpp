// A target as a file spells it, and the labels that it means.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "table/text_table.hpp"

namespace ulmus {

struct Targets {
  // For each row: numbers in their canonical spelling, and empty where there is no label.
  std::vector<std::string> cells{};
  std::string name{};
};

// Turns the cells of a target into those of Targets.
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

Targets column_targets(const TextTable& table, Index column, const ReadOptions& options);

// How often each cell occurs.
using LabelCounts = std::map<std::string, Index>;

// Sets the classes and their type. Spellings that differ only in case are one class. Classes are
// sorted, numbers by their value.
void name_classes(const LabelCounts& counts, Labels& labels, Summary& summary);

// `labels`, which has its classes but no rows, with those of `targets`.
Labels labels_like(Labels labels, const Targets& targets, Task task);

// Both steps, and a check that the target looks like one.
Labels make_labels(const Targets& targets, Task task, Summary& summary);

}  // namespace ulmus
