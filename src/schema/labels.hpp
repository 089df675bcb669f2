// The rules for labels: which cells mean "no label", and which spell one class.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

struct TargetCells {
  // For each row: numbers as code_text() spells them, and empty where there is no label.
  std::vector<std::string> cells{};
  std::string name{};
  // The different cells that were taken for no label.
  std::set<std::string> markers{};
};

// Turns a target's cells, as the source spells them, into those of TargetCells.
class TargetReader {
 public:
  // A regression's cells may have this `unit`.
  explicit TargetReader(const ReadRequest& request, char decimal = '.', std::string unit = {});

  // Throws if a regression's target is no finite number.
  std::string operator()(std::string_view cell) const;

 private:
  Task task_;
  char decimal_;
  std::string unit_;
  std::vector<std::string> markers_;
  std::span<const std::string> classes_;
};

TargetCells column_targets(const Table& table, Index column, const ReadRequest& request);
TargetCells list_targets(const LabelList& list, const ReadRequest& request);

// For a file that should have a label, or a blank, for each row.
void require_label_count(Index n_labels, Index n_rows);

// Warns of a word such as NA that was taken for no label, but may be a class.
void warn_of_markers(const TargetCells& target, const ReadOptions& options, Summary& summary);

// The same for all cells that may spell one class.
std::string label_key(std::string_view cell, char decimal = '.');

// For each cell, the position of its class's most common one, or -1 if it is empty. They occur
// `counts` times. Warns of cells that have one spelling_key(), which are one class, and of codes
// such as 2.1 and 2.10, which are two.
std::vector<Index> usual_spellings(const std::vector<std::string>& cells,
                                   std::span<const Index> counts, Summary& summary);

// How often each cell occurs.
using LabelCounts = std::map<std::string, Index>;

// Sets the classes and their type. Classes are sorted, numbers by their value. Those that a model
// knows keep their spelling.
void name_classes(const LabelCounts& counts, std::span<const std::string> known, Labels& labels,
                  Summary& summary);

// `labels`, which has its classes but no rows, with those of `target`.
Labels labels_like(Labels labels, const TargetCells& target, Task task);

// Both steps, and a check that the target looks like one.
Labels make_labels(const TargetCells& target, const ReadRequest& request, Summary& summary);

}  // namespace ulmus
