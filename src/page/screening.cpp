#include "page/screening.hpp"

#include <algorithm>
#include <map>

namespace ulmus {
namespace {

// The rows of a search, by their turns.
std::multimap<Index, Index> screened_rows(const AnswerLog& log, const std::string& sought) {
  const Index search = search_number(sought);
  std::multimap<Index, Index> rows;
  for (const Answer& answer : log.answers()) {
    const auto found = std::ranges::find(answer.screenings, search, &Screening::search);
    if (found != answer.screenings.end()) rows.emplace(found->turn, answer.row);
  }
  return rows;
}

}  // namespace

std::vector<Reading> readings_for(const std::string& sought, const AnswerLog& log,
                                  const Labels& labels) {
  const Index k = std::ranges::find(labels.classes, sought) - labels.classes.begin();
  const std::multimap<Index, Index> screened = screened_rows(log, sought);
  std::vector<bool> is_screened(labels.rows());
  for (const auto& [turn, row] : screened) is_screened[row] = true;
  std::vector<Reading> readings;
  for (Index row = 0; row < labels.rows(); ++row) {
    if (labels.is_labeled(row) && !is_screened[row])
      readings.push_back({row, labels.indices[row] == k, false});
  }
  for (const auto& [turn, row] : screened)
    readings.push_back({row, labels.indices[row] == k, true});
  return readings;
}

void add_screening(const AnswerLog& log, const std::string& sought, Answer& answer) {
  const Index search = search_number(sought);
  if (std::ranges::count(answer.screenings, search, &Screening::search) > 0) return;
  const std::multimap<Index, Index> screened = screened_rows(log, sought);
  answer.screenings.push_back({search, screened.empty() ? 1 : screened.rbegin()->first + 1});
}

bool rename_screening(const std::string& old, const std::string& name, Answer& answer) {
  for (Screening& screening : answer.screenings) {
    if (screening.search != search_number(old)) continue;
    screening.search = search_number(name);
    return true;
  }
  return false;
}

bool drop_screenings(const std::vector<std::string>& classes, Answer& answer) {
  return std::erase_if(answer.screenings, [&](Screening screening) {
           return std::ranges::count(classes, screening.search, search_number) > 0;
         }) > 0;
}

std::optional<std::string> opposite_class(const std::string& sought,
                                          std::vector<std::string> classes, const Labels& first) {
  const bool is_binary = first.classes.size() == 2 && std::ranges::count(classes, sought) > 0;
  std::erase(classes, sought);
  std::string negation = "not " + sought;
  if (classes.empty()) return negation;
  if (classes.size() == 1 && (is_binary || classes[0] == negation)) return classes[0];
  return std::nullopt;
}

}  // namespace ulmus
