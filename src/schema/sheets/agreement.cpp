#include "schema/sheets/agreement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/sheets/voting.hpp"

namespace ulmus {
namespace {

constexpr Index min_shared_rows = 10;
// Where nearly all answers are one class, kappa turns on a row or two. A row on which classes
// differ has two that only one person gave, so this asks chance to differ on three rows.
constexpr double min_chance_differences = 6;
constexpr Index max_described_pairs = 21;

// Two people's votes on one row.
using VotePair = std::array<const Vote*, 2>;

std::optional<double> kappa(const std::vector<VotePair>& rows, Task task) {
  std::map<std::string, std::array<double, 2>> counts;
  double observed = 0;
  for (const VotePair& row : rows) {
    const std::array keys{answer_keys(row[0]->label, task), answer_keys(row[1]->label, task)};
    for (const int k : {0, 1}) {
      for (const std::string& key : keys[k]) {
        ++counts[key][k];
        observed += keys[1 - k].contains(key) ? 0 : 1;
      }
    }
  }
  double by_chance = 0;
  for (const auto& [key, count] : counts)
    by_chance += count[0] + count[1] - 2 * count[0] * count[1] / static_cast<double>(rows.size());
  if (by_chance < min_chance_differences) return std::nullopt;
  return 1 - observed / by_chance;
}

std::vector<double> voted_values(const std::vector<VotePair>& rows, int k) {
  return transformed(rows, [k](VotePair row) { return parse_double(row[k]->label).value(); });
}

std::optional<double> concordance(const std::vector<VotePair>& rows) {
  const std::vector<double> a = voted_values(rows, 0);
  const std::vector<double> b = voted_values(rows, 1);
  const double mean_a = sum(a) / static_cast<double>(rows.size());
  const double mean_b = sum(b) / static_cast<double>(rows.size());
  double observed = 0;
  double by_chance = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    observed += square(a[i] - b[i]);
    by_chance += square(a[i] - mean_a) + square(b[i] - mean_b) + square(mean_a - mean_b);
  }
  if (std::ranges::count(a, a[0]) + std::ranges::count(b, b[0]) == 2 * std::ssize(rows))
    return std::nullopt;
  return 1 - observed / by_chance;
}

// Two people's values are seldom the same, so those are told by how far apart they are.
std::string likeness(const std::vector<VotePair>& rows, Task task) {
  if (task != Task::regress) {
    return fmt::format("agree on {} of", std::ranges::count_if(rows, [task](VotePair row) {
                         return answer_keys(row[0]->label, task) ==
                                answer_keys(row[1]->label, task);
                       }));
  }
  std::vector<double> gaps = voted_values(rows, 0);
  std::ranges::transform(gaps, voted_values(rows, 1), gaps.begin(),
                         [](double a, double b) { return std::abs(a - b); });
  return fmt::format("differ by a mean of {} on",
                     rounded_text(sum(gaps) / static_cast<double>(gaps.size()), 3));
}

void describe_pair(const std::vector<VotePair>& rows, Task task, Summary& summary) {
  const auto name = [&](int k) {
    return rows[0][k]->annotator.empty() ? "The unnamed sheets" : shown(rows[0][k]->annotator);
  };
  const char* measure = task == Task::classify  ? "Cohen's kappa"
                        : task == Task::regress ? "concordance correlation"
                                                : "kappa over all tags";
  std::string verdict = "too few to tell that from chance";
  if (std::ssize(rows) >= min_shared_rows) {
    const std::optional<double> score =
        task == Task::regress ? concordance(rows) : kappa(rows, task);
    verdict = score ? fmt::format("{} {:.2f}", measure, *score)
                    : "the answers vary too little to tell that from chance";
  }
  note(summary, "{} and {} {} {}: {}.", name(0), name(1), likeness(rows, task),
       counted(std::ssize(rows), "shared row"), verdict);
}

}  // namespace

void describe_agreement(const Polls& polls, Task task, Summary& summary) {
  std::map<std::array<std::string, 2>, std::vector<VotePair>> of_pairs;
  for (const auto& [row, poll] : polls) {
    for (auto a = poll.votes.begin(); a != poll.votes.end(); ++a) {
      for (auto b = a + 1; b != poll.votes.end(); ++b)
        of_pairs[{label_key(a->annotator), label_key(b->annotator)}].push_back({&*a, &*b});
    }
  }
  std::vector<std::vector<VotePair>> pairs;
  pairs.reserve(of_pairs.size());
  for (auto& [names, rows] : of_pairs) pairs.push_back(std::move(rows));
  std::ranges::stable_sort(pairs, std::greater(), &std::vector<VotePair>::size);
  const Index n_described = std::min(std::ssize(pairs), max_described_pairs);
  for (Index k = 0; k < n_described; ++k) describe_pair(pairs[k], task, summary);
  if (const Index n_left = std::ssize(pairs) - n_described; n_left > 0)
    note(summary, "Left out {} with no more shared rows.", counted(n_left, "further pair"));
}

}  // namespace ulmus
