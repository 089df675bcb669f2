#include "schema/sheets/voting.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/provenance.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "schema/labels/listed_labels.hpp"
#include "schema/sheets/annotators.hpp"

namespace ulmus {
namespace {

// Each of these three returns an empty text for a tie.
std::string commonest_class(const std::vector<Vote>& votes) {
  const std::vector<std::string> keys =
      transformed(votes, [](const Vote& vote) { return spelling_key(vote.label); });
  const std::vector<Index> counts = transformed(
      keys, [&](const std::string& key) -> Index { return std::ranges::count(keys, key); });
  const Index best = argmax(counts);
  return std::ranges::count(counts, counts[best]) == counts[best] ? votes[best].label : "";
}

std::string median_value(const std::vector<Vote>& votes) {
  std::vector<double> values =
      transformed(votes, [](const Vote& vote) { return parse_double(vote.label).value(); });
  std::ranges::sort(values);
  return number_text(std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]));
}

// People who share no tag have not agreed that the row has none.
std::string majority_tags(const std::vector<Vote>& votes) {
  std::map<std::string, std::size_t> counts;
  std::map<std::string, std::string> spellings;
  std::size_t n_without = 0;
  for (const Vote& vote : votes) {
    for (const std::string& tag : split_tags(vote.label))
      spellings.try_emplace(spelling_key(tag), tag);
    const std::set<std::string> keys = answer_keys(vote.label, Task::multilabel);
    for (const std::string& key : keys) ++counts[key];
    n_without += keys.empty() ? 1 : 0;
  }
  std::vector<std::string> tags;
  for (const auto& [key, count] : counts) {
    if (2 * count == votes.size()) return "";
    if (2 * count > votes.size()) tags.push_back(spellings[key]);
  }
  if (tags.empty() && 2 * n_without <= votes.size()) return "";
  return joined_tags(tags);
}

// A row that anybody drew at random belongs to that sample. One from a grid would not teach.
Provenance fairest_provenance(const std::vector<Vote>& votes) {
  const auto rank = [](const Vote& vote) {
    const Provenance& row = vote.provenance;
    return std::tuple(row.asked != Asked::random, row.asked == Asked::given, is_from_grid(row));
  };
  return std::ranges::min(votes, {}, rank).provenance;
}

Phrase advice_to_review(Polled polled) {
  if (polled == Polled::earlier_rows) {
    return phrase("settle them with ulmus review on their own data, and add its sheet here with {}",
                  option("learn_from"));
  }
  return phrase("settle them with ulmus review, and add its sheet with {}", option("labels"));
}

void warn_of_disputes(const Polls& polls, Task task, Polled polled, Summary& summary) {
  std::map<Outcome, Index> counts;
  Index n_shared = 0;
  for (const auto& [row, poll] : polls) {
    ++counts[poll.outcome];
    n_shared += poll.votes.size() > 1 ? 1 : 0;
  }
  if (counts[Outcome::settled] > 0)
    note(summary, "The review settles {}.", counted(counts[Outcome::settled], "disputed row"));
  const Index n_ties = counts[Outcome::tie];
  const Index n_decided = counts[Outcome::majority];
  if (n_ties + n_decided == 0) return;
  std::vector<std::string> parts;
  if (n_decided > 0) {
    parts.push_back(
        fmt::format("the {} decides {}", task == Task::regress ? "median" : "majority", n_decided));
  }
  if (n_ties > 0) parts.push_back(counted(n_ties, "tie") + " left unlabelled");
  warn(summary, {},
       phrase("people disagree on {} of the {} that several answered ({})", n_ties + n_decided,
              counted(n_shared, polled == Polled::earlier_rows ? "earlier row" : "row"),
              fmt::to_string(fmt::join(parts, ", "))),
       {advice_to_review(polled)});
}

void describe_lost_tests(Index n_tests, const Polls& polls, Polled polled, Summary& summary) {
  note(summary,
       "Until the ties are settled, a sample of {} is no test: without its hard rows it would "
       "flatter the fit.",
       counted(n_tests, polled == Polled::earlier_rows ? "earlier row" : "row"));
  if (polled == Polled::earlier_rows) return;
  const Index n_ties = std::ranges::count(polls, Outcome::tie,
                                          [](const auto& entry) { return entry.second.outcome; });
  note(summary,
       "To settle them, run ulmus review with these sheets and -o review.csv. Fill in the last "
       "column of its first {}, and add {}.",
       n_ties == 1 ? "row" : counted(n_ties, "row"), option("labels", "review.csv"));
}

}  // namespace

std::set<std::string> answer_keys(const std::string& cell, Task task) {
  if (task != Task::multilabel)
    return {task == Task::regress ? label_key(cell) : spelling_key(cell)};
  std::set<std::string> keys;
  for (const std::string& tag : split_tags(cell)) keys.insert(spelling_key(tag));
  keys.erase(std::string(no_tags));
  return keys;
}

std::vector<Index> add_votes(const Polls& later, Task task, Polls& polls) {
  std::vector<Index> overruled;
  for (const auto& [row, poll] : later) {
    std::vector<Vote>& votes = polls[row].votes;
    for (const Vote& vote : poll.votes) {
      const Vote* earlier = vote_of(vote.annotator, polls[row]);
      if (earlier == nullptr) {
        votes.push_back(vote);
      } else if (answer_keys(earlier->label, task) != answer_keys(vote.label, task)) {
        votes[earlier - votes.data()].label = vote.label;
        overruled.push_back(row);
      }
    }
  }
  return overruled;
}

void count_votes(Task task, TargetCells& target) {
  const auto decide = task == Task::classify  ? commonest_class
                      : task == Task::regress ? median_value
                                              : majority_tags;
  target.provenance.resize(target.cells.size());
  for (auto& [row, poll] : target.polls) {
    std::string& label = target.cells[row];
    std::vector<Vote>& votes = poll.votes;
    if (!label.empty()) votes.push_back({"", label, target.provenance[row]});
    // The order of the files decides nothing.
    std::ranges::sort(votes, {}, [](const Vote& vote) { return label_key(vote.annotator); });
    const std::set<std::string> first = answer_keys(votes[0].label, task);
    const bool all_agree = std::ranges::all_of(
        votes, [&](const Vote& vote) { return answer_keys(vote.label, task) == first; });
    label = all_agree ? votes[0].label : decide(votes);
    if (!all_agree) poll.outcome = label.empty() ? Outcome::tie : Outcome::majority;
    target.provenance[row] = fairest_provenance(votes);
  }
}

void settle_disputes(const TargetCells& review, Polls& polls) {
  for (auto& [row, poll] : polls) {
    if (!poll.is_disputed() || review.cells[row].empty()) continue;
    const bool is_answered = review.reviewed.empty() || review.cells[row] != review.reviewed[row];
    const auto shown_votes = review.reviewed_votes.find(row);
    if (is_answered || (shown_votes != review.reviewed_votes.end() &&
                        spelling_key(shown_votes->second) == spelling_key(votes_text(poll)))) {
      poll.outcome = Outcome::settled;
    }
  }
}

void leave_ties_open(Task task, Polled polled, TargetCells& target, Summary& summary) {
  warn_of_disputes(target.polls, task, polled, summary);
  bool has_tied_test = false;
  bool was_singled_out = false;
  for (const auto& [row, poll] : target.polls) {
    if (poll.outcome != Outcome::tie) continue;
    const bool is_in_data = !std::exchange(target.cells[row], {}).empty();
    Provenance& tied = target.provenance[row];
    if (!is_in_data) tied = fairest_provenance(poll.votes);
    if (!is_fair(tied)) continue;
    const auto is_other_way = [&](const Vote& vote) { return vote.provenance.asked != tied.asked; };
    has_tied_test = true;
    was_singled_out =
        was_singled_out || is_in_data || std::ranges::any_of(poll.votes, is_other_way);
  }
  if (!has_tied_test) return;
  const std::vector<Index> tests = indices_where(std::ssize(target.cells), [&](Index row) {
    const auto poll = target.polls.find(row);
    const bool is_shared = poll != target.polls.end() && poll->second.votes.size() > 1;
    return is_fair(target.provenance[row]) &&
           (is_shared || (was_singled_out && !target.cells[row].empty()));
  });
  const bool are_scored = polled == Polled::scored_rows;
  for (const Index row : tests) {
    target.provenance[row] = {Asked::picked};
    if (are_scored) target.cells[row].clear();
  }
  if (are_scored && std::ranges::all_of(target.cells, &std::string::empty)) {
    fail(phrase("some answers are tied, and a score without those hard rows would be too high"),
         {advice_to_review(polled)});
  }
  describe_lost_tests(std::ssize(tests), target.polls, polled, summary);
}

}  // namespace ulmus
