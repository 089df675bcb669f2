// The columns in which a sheet says whose answers it holds, and a review who said what.
#pragma once

#include <string>
#include <vector>

#include "io/format.hpp"
#include "schema/labels/polls.hpp"
#include "ulmus/colleagues.hpp"

namespace ulmus {

// Throws OptionError unless the part exists, and a sheet would give the name back.
void check_annotator(const Annotator& annotator, const Dialect& dialect);

// Case and spacing do not tell people apart.
bool is_one_person(const std::string& a, const std::string& b);

// Null if the person has not answered the row.
const Vote* vote_of(const std::string& annotator, const Poll& poll);

// The column ulmus_annotator.
OutputColumn annotator_column(const std::string& name, Index n_rows);

// That column for a download of `n_rows` rows. It has the name only where the person has answered:
// where the labels are `now` other than at `first`, or are that person's votes in the `polls`.
OutputColumn annotator_column(const std::string& name, Index n_rows, const Labels& first,
                              const Labels& now, const Polls& polls);

// Whether the file is such a download, whose labels without a name are other people's.
bool is_named_download(const Table& file);

// For each row, or empty if the sheet names nobody. Where it names one person, rows that were added
// without a name are theirs too.
std::vector<std::string> read_annotators(const Table& sheet);

// As in "a: wren; b: lark".
std::string votes_text(const Poll& poll);

// The column ulmus_answers: that text, for those of the `rows` that are disputed.
OutputColumn votes_column(const Polls& polls, std::span<const Index> rows);

// For each row, or empty if the review has no such column.
std::vector<std::string> read_votes_texts(const Table& review);

}  // namespace ulmus
