// A target's cells, and the rules for which of them mean "no label".
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/format.hpp"
#include "schema/labels/polls.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

struct TargetCells {
  // For each row: numbers as code_text() spells them, and empty where there is no label.
  std::vector<std::string> cells{};
  std::string name{};
  // The different cells that were taken for no label.
  std::set<std::string> markers{};
  std::vector<Message> warnings{};
  // Empty, or one for each row.
  std::vector<Provenance> provenance{};
  // Empty, or for each row the label that a review showed for it, if any.
  std::vector<std::string> reviewed{};
  // By row: who said what, as a review showed it.
  std::map<Index, std::string> reviewed_votes{};
  // The answers of named people. They are in `cells` only once they are counted.
  Polls polls{};
  // By row: labels that a named person's download only repeats, from the data or from colleagues.
  std::map<Index, Vote> repeated{};
  // The unit that the cells of a quantity spelt, if any.
  std::string unit{};
  // If the rows are a sample, their positions in the file, by which messages name them.
  std::vector<Index> positions{};

  std::vector<Index> in_file(const std::vector<Index>& rows) const;
};

TargetCells column_targets(const Table& table, Index column, const ReadRequest& request);
TargetCells list_targets(const LabelList& list, const ReadRequest& request);

// Throws unless a file has a label, or a blank, for each row.
void require_label_count(Index n_labels, Index n_rows);

// Gives `joined` the unit of further values. Throws if it has another.
void join_units(const TargetCells& further, TargetCells& joined);

// Passes on the target's warnings, and adds one for a word such as NA that was taken for no label,
// but may be a class.
void warn_of_doubts(const TargetCells& target, const ReadOptions& options, Summary& summary);

// A key that is equal for all cells that may spell one class.
std::string label_key(std::string_view cell, char decimal = '.');

}  // namespace ulmus
