// One label from several people's answers. docs/colleagues.md has the rules.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "schema/labels/target_cells.hpp"

namespace ulmus {

// What a cell says, whatever its spelling: its class, its value, or each of its tags.
std::set<std::string> answer_keys(const std::string& cell, Task task);

// Adds a later file's votes. Returns the rows in which one replaced another label of that person.
std::vector<Index> add_votes(const Polls& later, Task task, Polls& polls);

// Gives each row that has a poll the majority's label, or none for a tie. A label that the row has
// already is the vote of the person without a name.
void count_votes(Task task, TargetCells& target);

// Marks the disputes that a review answers, or whose majority it shows and lets stand.
void settle_disputes(const TargetCells& review, Polls& polls);

// What people voted on: the data's rows, those that score a model, or those of earlier files.
enum class Polled { own_rows, scored_rows, earlier_rows };

// Takes the labels of ties away, and says how many rows are disputed.
//
// Ties are hard rows, so a fair sample without them would flatter the fit. While it has any, no row
// that several people answered is a test, as that does not depend on how hard a row is. If a tied
// row was singled out for a second look, it does depend on that, and no row at all is a test. Among
// scored rows, the labels that are no test go.
void leave_ties_open(Task task, Polled polled, TargetCells& target, Summary& summary);

}  // namespace ulmus
