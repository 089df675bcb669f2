// What a person has said of one row on the page.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "suggest/finding.hpp"

namespace ulmus {

// That a row was read in a search for a class. Both numbers are as in Provenance.
struct Screening {
  Index search;
  Index turn;
};

struct Answer {
  Index row = 0;
  std::string label{};  // Empty if the row was skipped, screened out, or only has a note.
  Asked asked = Asked::given;
  bool is_checked = false;  // Whether a doubt about it has been settled.
  std::string note{};
  std::vector<Screening> screenings{};
};

inline bool is_skip(const Answer& answer) {
  return answer.label.empty() && answer.asked != Asked::given && answer.asked != Asked::screened;
}

inline bool is_question(const Answer& answer) {
  return answer.asked == Asked::chosen || answer.asked == Asked::random;
}

// Classes, by the number of a search for them.
using SoughtClasses = std::map<Index, std::string>;

template <class Names>
SoughtClasses sought_classes(const Names& names) {
  SoughtClasses classes;
  for (const std::string& name : names) classes.emplace(search_number(name), name);
  return classes;
}

// Those that a row without a label was read for.
inline std::vector<std::string> ruled_out(const Answer& answer, const SoughtClasses& classes) {
  std::vector<std::string> names;
  for (const Screening& screening : answer.screenings) {
    const auto found = classes.find(screening.search);
    if (answer.label.empty() && found != classes.end()) names.push_back(found->second);
  }
  return names;
}

}  // namespace ulmus
