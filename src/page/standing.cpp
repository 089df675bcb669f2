#include "page/standing.hpp"

#include <algorithm>
#include <set>

#include "api/label_ranking.hpp"
#include "core/arrays.hpp"
#include "model/model_data.hpp"
#include "trust/acceptance.hpp"
#include "trust/assessment.hpp"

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
std::optional<Estimate> fair_estimate(const Training& training, const Matrix<double>& inferred,
                                      const Labels& first, const std::vector<Answer>& answers) {
  std::set<Index> drawn;
  for (const Answer& answer : answers) {
    if (answer.asked == Asked::random) drawn.insert(answer.row);
  }
  const HeldOut& all = training.held_out;
  std::vector<Index> fair = all_indices(std::ssize(all.rows));
  std::erase_if(fair, [&](Index i) {
    return !drawn.contains(all.rows[i]) && !first.is_labeled(all.rows[i]);
  });
  if (std::ssize(fair) < min_tested_rows) return std::nullopt;
  const std::optional<Assessment> assessment = assess(
      {take(all.rows, fair), take(all.results, fair)}, training.given, inferred, ClassWeight::none);
  return assessment ? std::optional(assessment->estimate) : std::nullopt;
}

std::optional<double> accepted_share(const Model& model, const Matrix<double>& inferred,
                                     double rate) {
  const std::optional<Assessment>& own = model.data().assessment;
  if (inferred.empty() || !own || own->estimate.n_held_out < labels_to_accept(rate))
    return std::nullopt;
  return ratio(std::ranges::count(accepted_rows(own->thresholds, inferred, rate), true),
               inferred.rows());
}

}  // namespace

// The mean probability of each row's present class, less that of the class that it had before.
std::optional<Standing::Gain> Standing::recent_gain(const Training& training, Index n_questions) {
  const Matrix<double>& results = training.results;
  const std::vector<std::string>& classes = training.model.classes();
  std::vector<Index> rows;
  for (Index row = 0; row < results.rows(); row += divided_up(results.rows(), max_gain_rows))
    rows.push_back(row);
  std::erase_if(checkpoints_,
                [&](const Checkpoint& own) { return own.n_questions >= n_questions; });
  checkpoints_.push_back({n_questions, classes, most_probable(take(results, rows))});

  const Index start = n_questions - std::max(min_gain_window, 2 * std::ssize(classes));
  while (checkpoints_.size() > 1 && checkpoints_[1].n_questions <= start) checkpoints_.pop_front();
  const Checkpoint& earlier = checkpoints_.front();
  if (earlier.n_questions > start) return std::nullopt;
  const std::vector<Index> positions = class_positions(earlier.classes, classes);
  double gain = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Index k = positions[earlier.predicted[i]];
    if (!training.given.is_labeled(rows[i]))
      gain += std::ranges::max(results.row(rows[i])) - (k < 0 ? 0 : results(rows[i], k));
  }
  return Gain{n_questions - earlier.n_questions, gain / static_cast<double>(rows.size())};
}

void Standing::update(const Refit& refit, const Labels& first, const std::vector<Answer>& answers) {
  const Training& training = refit.training;
  const std::set<Index>& confirmed = refit.answers.confirmed();
  const Matrix<double> inferred =
      take(training.results,
           without(unlabeled_rows(training.given), {confirmed.begin(), confirmed.end()}));
  estimate_ = fair_estimate(training, inferred, first, answers);
  const Index n_labels = refit.answers.n_labeled();
  std::erase_if(curve_, [&](const Point& point) { return point.n_labels >= n_labels; });
  if (estimate_) curve_.push_back({n_labels, *estimate_});
  accepted_share_ = accepted_share(training.model, inferred, accept_);
  review_ = rank_labels(training.given, training.held_out);
  gain_ = recent_gain(training, std::ranges::count_if(answers, [&](const Answer& answer) {
                        return is_question(answer) && training.given.is_labeled(answer.row);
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
  for (const auto& [n_labels, own] : curve_)
    facts["curve"].push_back({n_labels, own.score, own.interval[0], own.interval[1]});
  if (accepted_share_) facts["accepted"] = *accepted_share_;
  if (gain_) {
    facts["gain"] = {{"n_answers", gain_->n_questions},
                     {"accuracy", gain_->accuracy},
                     {"has_stopped", gain_->accuracy < worthwhile_gain}};
  }
  return facts;
}

}  // namespace ulmus
