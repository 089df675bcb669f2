// Compares a fit's labelled rows with its other rows: which labels repeat each other, and which
// rows they cover.
#pragma once

#include <span>
#include <vector>

#include "core/job.hpp"
#include "core/targets.hpp"
#include "features/input_map.hpp"
#include "trust/coverage.hpp"

namespace ulmus {

// The rows as each group of columns maps them.
using GroupRows = std::span<const MappedRows* const>;

// False if the labels have an order, or are too many to compare with each other alone.
bool may_find_entities(const Targets& targets);

// Gives the labels that are close in any group one entity, unless all have one or they have an
// order.
void find_entities(GroupRows groups, Targets& targets);

// Notes how many independent labels they are worth, if that is fewer than they are.
void describe_entities(const Targets& targets, Summary& summary);

struct CoveredRows {
  std::vector<Coverage> of_groups{};
  // A sample of the unlabelled rows, and each one's worst cover in any group.
  std::vector<Index> judged{};
  std::vector<Cover> covers{};
  // As in CoverageFit, for the group where the labels do worst.
  double uncovered_share = 0;
  bool are_spread = false;

  std::vector<Index> rows_with(Cover cover) const;
};

// `means` has the unlabelled rows' mean probabilities, if they are known.
CoveredRows cover_rows(GroupRows groups, const Targets& given, std::span<const double> means);

}  // namespace ulmus
