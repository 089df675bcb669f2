// Rows that only teach: those that Provenance::is_earlier marks. They follow the data's own rows.
#pragma once

#include <algorithm>
#include <vector>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/targets.hpp"

namespace ulmus {

// Of Labels or Targets.
template <class Rows>
Index count_own_rows(const Rows& rows) {
  return rows.rows() - std::ranges::count_if(rows.provenance, &Provenance::is_earlier);
}

template <class Rows>
std::vector<Index> earlier_rows(const Rows& rows) {
  return indices_where(std::ssize(rows.provenance),
                       [&](Index row) { return rows.provenance[row].is_earlier; });
}

// The targets without the labels of earlier rows.
inline Targets own_labels(const Targets& targets) { return hiding(targets, earlier_rows(targets)); }

// Throws if only earlier rows have a label, so that there is none to `use`.
inline void require_own_labels(const Targets& targets, const char* use) {
  if (earlier_rows(targets).empty() || !labeled_rows(own_labels(targets)).empty()) return;
  fail(phrase("none of its rows has a label to {}, and those of {} only teach", use,
              option("learn_from")),
       {phrase("label the rows that suggest draws with {}, and give them with {}", option("random"),
               option("labels")),
        phrase("name the column that has its labels with {}", option("target"))});
}

}  // namespace ulmus
