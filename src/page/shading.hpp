// The rows' colours on the page's map, and how many rows have each class or tag.
#pragma once

#include <string>
#include <vector>

#include "session/session_state.hpp"

namespace ulmus {

struct Shading {
  // For each row, -1 if nothing is known of it, or else its colour x 5 + its level. That is 4 for a
  // label, and otherwise the quarter that its probability is in. The colour is the position of its
  // class or likeliest tag, one past those for no tag, or the band that its value is in.
  std::vector<Index> shades{};
  std::vector<Index> n_labeled{};
  std::vector<Index> n_predicted{};
  // Of values: the edges of bands that hold equally many rows.
  std::vector<double> bands{};
};

// Of the first `n_rows`. `names` are the labels' classes, in the order of their colours.
Shading shade_rows(Task task, const Labels& labels, const SessionResults& results,
                   const std::vector<std::string>& names, Index n_rows);

}  // namespace ulmus
