// A target's cells as labels, and the rules for which of them spell one class.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "schema/labels/target_cells.hpp"

namespace ulmus {

// For each cell, the position of its class's most common one, or -1 if it is empty. They occur
// `counts` times. Warns of cells that have one spelling_key(), which are one class, and of codes
// such as 2.1 and 2.10, which are two.
std::vector<Index> usual_spellings(const std::vector<std::string>& cells,
                                   std::span<const Index> counts, Summary& summary);

// How often each cell occurs.
using LabelCounts = std::map<std::string, Index>;

// Adds the classes of ReadOptions::classes, whose spellings then win. Throws if a cell is none of
// them.
void declare_classes(const std::vector<std::string>& classes, LabelCounts& counts);

// Sets the classes' type, and sorts them, numbers by their value. The rows are left as they are.
void sort_classes(Labels& labels);

// For each spelling of a class, given how often it occurs, the position of the one that names it.
using SpellingRule =
    std::function<std::vector<Index>(const std::vector<std::string>&, const std::vector<Index>&)>;
// The cells that name their classes, by that rule.
std::vector<std::string> usual_cells(const LabelCounts& counts, const SpellingRule& rule);

// Sets the classes, sorted. Those that a model knows keep their spelling.
void name_classes(const LabelCounts& counts, std::span<const std::string> known, Labels& labels,
                  Summary& summary);

// Gives `labels`, which has its classes but no rows, the rows of `target`.
Labels labels_like(Labels labels, const TargetCells& target, Task task);

// Names the classes, labels the rows, and checks that the target looks like one.
Labels make_labels(const TargetCells& target, const ReadRequest& request, Summary& summary);

}  // namespace ulmus
