#include "page/standing.hpp"

#include <algorithm>
#include <set>

#include "core/arrays.hpp"
#include "evaluate/label_ranking.hpp"
#include "trust/acceptance.hpp"
#include "trust/assessment.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {
namespace {

// With fewer, the interval would cover nearly everything.
constexpr Index min_tested_rows = 4;
// The gain is that of this many questions, or of two for each class if that is more.
constexpr Index min_gain_window = 30;
constexpr Index max_gain_rows = 10'000;
// Less than half a point is not worth another such run of questions.
constexpr double worthwhile_gain = 0.005;

// From the rows that were drawn at random, or came labelled. Those that were chosen for being hard,
// or picked for being easy, are no fair sample.
std::optional<Estimate> fair_estimate(const ModelFit& fit, const Matrix<double>& inferred,
                                      const Labels& first, const std::vector<Answer>& answers) {
  std::set<Index> drawn;
  for (const Answer& answer : answers) {
    if (answer.asked == Asked::random) drawn.insert(answer.row);
  }
  const HeldOut& all = fit.results.held_out;
  const std::vector<Index> fair = indices_where(std::ssize(all.rows), [&](Index i) {
    return drawn.contains(all.rows[i]) || first.is_labeled(all.rows[i]);
  });
  if (std::ssize(fair) < min_tested_rows) return std::nullopt;
  const std::optional<Assessment> assessment =
      assess({fit.given, HeldOut{take(all.rows, fair), take(all.results, fair)}, inferred});
  return assessment ? std::optional(assessment->estimate) : std::nullopt;
}

}  // namespace

// The mean probability of each row's present class, less that of the class that it had before.
std::optional<Standing::Gain> Standing::recent_gain(const ModelFit& fit, Index n_questions) {
  const Matrix<double>& results = fit.results.all;
  const std::vector<std::string>& classes = fit.model.classes();
  std::vector<Index> rows;
  for (Index row = 0; row < results.rows(); row += divided_up(results.rows(), max_gain_rows))
    rows.push_back(row);
  std::erase_if(checkpoints_, [&](const Checkpoint& checkpoint) {
    return checkpoint.n_questions >= n_questions;
  });
  checkpoints_.push_back({n_questions, classes, most_probable(take(results, rows))});

  const Index start = n_questions - std::max(min_gain_window, 2 * std::ssize(classes));
  while (checkpoints_.size() > 1 && checkpoints_[1].n_questions <= start) checkpoints_.pop_front();
  const Checkpoint& earlier = checkpoints_.front();
  if (earlier.n_questions > start) return std::nullopt;
  const std::vector<Index> positions = class_positions(earlier.classes, classes);
  double gain = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Index k = positions[earlier.predicted[i]];
    if (!fit.given.is_labeled(rows[i]))
      gain += std::ranges::max(results.row(rows[i])) - (k < 0 ? 0 : results(rows[i], k));
  }
  return Gain{n_questions - earlier.n_questions, gain / static_cast<double>(rows.size())};
}

void Standing::update(const Snapshot& snapshot, const Labels& first,
                      const std::vector<Answer>& answers) {
  const ModelFit& fit = snapshot.fit;
  const std::set<Index>& confirmed = snapshot.answers.confirmed();
  const Matrix<double> inferred = take(
      fit.results.all, without(unlabeled_rows(fit.given), {confirmed.begin(), confirmed.end()}));
  estimate_ = fair_estimate(fit, inferred, first, answers);
  const Index n_labels = snapshot.answers.n_labeled();
  std::erase_if(curve_, [&](const Point& point) { return point.n_labels >= n_labels; });
  if (estimate_) curve_.push_back({n_labels, *estimate_});
  const Acceptance acceptance = accept(fit.model, inferred, accept_);
  accepted_share_.reset();
  // It warns if the labels are too few to accept any row.
  if (!inferred.empty() && acceptance.summary.messages.empty())
    accepted_share_ = ratio(std::ranges::count(acceptance.accepted, true), inferred.rows());
  review_ = rank_labels(fit);
  gain_ = recent_gain(fit, std::ranges::count_if(answers, [&](const Answer& answer) {
                        return is_question(answer) && fit.given.is_labeled(answer.row);
                      }));
}

nlohmann::json Standing::facts() const {
  nlohmann::json facts{{"estimate", nullptr},
                       {"curve", nlohmann::json::array()},
                       {"accept", accept_},
                       {"accepted", nullptr},
                       {"labels_to_accept", labels_to_accept(accept_)},
                       {"gain", nullptr}};
  if (estimate_) {
    facts["estimate"] = {{"score", estimate_->score},
                         {"interval", estimate_->interval},
                         {"n_tested", estimate_->n_held_out},
                         {"only_guesses", only_guesses(*estimate_)}};
  }
  for (const auto& [n_labels, estimate] : curve_)
    facts["curve"].push_back(
        {n_labels, estimate.score, estimate.interval[0], estimate.interval[1]});
  if (accepted_share_) facts["accepted"] = *accepted_share_;
  if (gain_) {
    facts["gain"] = {{"n_answers", gain_->n_questions},
                     {"accuracy", gain_->accuracy},
                     {"has_stopped", gain_->accuracy < worthwhile_gain}};
  }
  return facts;
}

}  // namespace ulmus
