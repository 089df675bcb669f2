// How far a search for one class has come, from the rows that were read.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ulmus/suggest.hpp"

namespace ulmus {

// Lists of these are in the order read, with no row twice.
struct Reading {
  Index row;
  bool is_found;
  bool is_screened;  // Whether it was read for being the likeliest.
};

// The test of Callaghan and Müller-Hansen (2020). Take the last n screened rows, of which k were
// found, and let r remain among the u unread ones. Had those n been drawn at random from the n + u,
// so few finds would have the hypergeometric chance P(X <= k) with k + r to be found. The likeliest
// rows are no poorer than random ones, so r is ruled out if that is under 5% for some n.
//
// Rows that were not screened count as read beforehand.
FindingProgress progress_of(std::span<const Reading> read, Index n_unread, double recall);

// The same for the first `n_rows` of the samples. Rows without content do not count, as nobody
// could read them.
FindingProgress own_progress(const Samples& samples, Index n_rows, std::span<const Reading> read,
                             double recall);

// Throws unless the class has a name and the recall is a share, or if the samples have no text for
// a description to match.
void check_finding(Task task, const Finding& finding, const Samples& samples);

// The rows that have a label, or have ruled the class out. Those that were screened for it come
// last, by their turns.
std::vector<Reading> readings_of(const Labels& labels, const std::string& sought);

// For the next `count` rows that are screened for this class.
std::vector<Provenance> next_turns(const Labels& labels, const std::string& sought, Index count);

// What a row records of the search for a class, once that has another name, or has to end.
void rename_search(const std::string& old, const std::string& name, Provenance& row);
void forget_search(const std::string& sought, Provenance& row);

// The words to search by: the description, or else the class's name until a row is found.
std::string search_words(const Finding& finding, std::span<const Reading> read);

}  // namespace ulmus
