// Each class's share of the rows. Counting predictions is biased, and counting labels is noisy.
#pragma once

#include <span>
#include <vector>

#include "trust/held_out.hpp"

namespace ulmus {

struct TestedFit;

// A class's or a tag's share of the rows that have no label, or of new rows like the labelled ones.
struct OpenShare {
  double share = 0;
  // Its 95% interval.
  double low = 0;
  double high = 1;
  // Those rows' mean probability, and how far it rises with the share.
  double mean = 0;
  double slope = 0;
};

// The mean probability, corrected by its mean error on the held-out labels: the difference
// estimator, or prediction-powered inference (Angelopoulos and others 2023).
std::vector<OpenShare> open_shares(const TestedFit& fit);

// The share of `n_rows` new rows, from their `mean` probability and the mean `variance` p (1 - p).
// The mean may have moved because the rows have, or because the share has, and the interval allows
// for both.
OpenShare moved_share(const OpenShare& before, double mean, double variance, Index n_rows);

// Widens the interval for a share of the rows that may be of any class.
OpenShare with_uncovered(OpenShare open, double uncovered_share);

}  // namespace ulmus
