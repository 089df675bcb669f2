// The search for a class's rows, as the page's answers record it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "page/answer_log.hpp"
#include "suggest/finding.hpp"

namespace ulmus {

// The rows that were labelled in any other way, and then those of the search, in their turns.
std::vector<Reading> readings_for(const std::string& sought, const AnswerLog& log,
                                  const Labels& labels);

// Gives the answer the search's next turn.
void add_screening(const AnswerLog& log, const std::string& sought, Answer& answer);

// Both return whether the answer had a turn in such a search. A search must end if its class is
// merged, as a "no" to one of the two says nothing of the other.
bool rename_screening(const std::string& old, const std::string& name, Answer& answer);
bool drop_screenings(const std::vector<std::string>& classes, Answer& answer);

// The class of every row that is not of the sought one, if there can be but one: the other of the
// data's two, or else "not" the sought one, while there is no further class.
std::optional<std::string> opposite_class(const std::string& sought,
                                          std::vector<std::string> classes, const Labels& first);

}  // namespace ulmus
