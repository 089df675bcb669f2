// How the labelling stands, by the latest full fit: the estimate, the doubts, and the recent gain.
#pragma once

#include <deque>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "page/answer_sheet.hpp"
#include "session/session_rows.hpp"

namespace ulmus {

class Standing {
 public:
  // Accepted rows are to be right at this rate.
  explicit Standing(double accept) : accept_(accept) {}

  // `first` are the labels that came with the data.
  void update(const Snapshot& snapshot, const Labels& first, const std::vector<Answer>& answers);
  void clear() { *this = Standing(accept_); }

  nlohmann::json facts() const;
  const Review& review() const { return review_; }

 private:
  struct Point {
    Index n_labels;
    Estimate estimate;
  };
  // The classes that a fit gave some of the rows, after so many questions.
  struct Checkpoint {
    Index n_questions;
    std::vector<std::string> classes;
    std::vector<std::int32_t> predicted;
  };
  struct Gain {
    Index n_questions;
    double accuracy;
  };

  std::optional<Gain> recent_gain(const ModelFit& fit, Index n_questions);

  double accept_;
  std::vector<Point> curve_;
  std::optional<Estimate> estimate_;
  std::optional<double> accepted_share_;
  std::deque<Checkpoint> checkpoints_;
  std::optional<Gain> gain_;
  Review review_;
};

}  // namespace ulmus
