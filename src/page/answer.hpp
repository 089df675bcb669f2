// What a person has said of one row on the page.
#pragma once

#include <string>

#include "ulmus/samples.hpp"

namespace ulmus {

struct Answer {
  Index row = 0;
  std::string label{};  // Empty if the row was skipped, screened out, or only has a note.
  Provenance how{};
  bool is_checked = false;  // Whether a doubt about it has been settled.
  std::string note{};
};

inline bool is_skip(const Answer& answer) {
  const Asked asked = answer.how.asked;
  return answer.label.empty() && asked != Asked::given && asked != Asked::screened;
}

inline bool is_question(const Answer& answer) {
  return answer.how.asked == Asked::chosen || answer.how.asked == Asked::random;
}

}  // namespace ulmus
