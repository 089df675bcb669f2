// How the labelling stands, by the latest full fit: its assessment, its outlook and its doubts.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "session/session_rows.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

class Standing {
 public:
  // Accepted rows are to be right at this rate.
  explicit Standing(double accept) : accept_(accept) {}

  void update(const Snapshot& snapshot);
  void clear() { *this = Standing(accept_); }

  nlohmann::json facts() const;
  const Review& review() const { return review_; }

 private:
  struct Point {
    Index n_labels;
    Estimate estimate;
  };

  double accept_;
  std::vector<Point> curve_;
  Overview overview_;
  std::string no_estimate_;  // Why there is none.
  std::optional<double> accepted_share_;
  Outlook outlook_;
  Review review_;
};

}  // namespace ulmus
