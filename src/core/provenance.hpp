// Which labels are independent of each other, which are a fair test, and which teach.
#pragma once

#include <span>
#include <vector>

#include "core/targets.hpp"

namespace ulmus {

// Whether nothing is known against the label being part of a fair sample.
inline bool is_fair(const Provenance& label) {
  return label.asked == Asked::given || label.asked == Asked::random;
}

inline bool is_from_grid(const Provenance& label) {
  return label.asked == Asked::confirmed || label.asked == Asked::corrected;
}

bool has_entities(const Targets& targets);
bool has_order(const Targets& targets);

// Equal for the rows of one entity. A row that has none is one by itself.
Index entity_of(const Targets& targets, Index row);

// How many independent rows these are worth: as many entities of one size as vary as much (Kish
// 1965). A row that is listed again counts once.
Index count_independent(const Targets& targets, std::vector<Index> rows);

// The labelled rows that share an entity with any of `rows`.
std::vector<Index> whole_entities(const Targets& targets, std::span<const Index> rows);

// The targets with one label left for each entity: the first of its rarest class.
Targets one_label_per_entity(Targets targets);

// The rows' weights, scaled to a mean of 1.
std::vector<double> audit_weights(const Targets& targets, std::span<const Index> rows);

// The positions in `rows` of the fair labels.
std::vector<Index> fair_positions(const Targets& targets, std::span<const Index> rows);

// Adds the searches in which the row was read, and the classes that those ruled out.
void add_readings(const Provenance& from, Provenance& to);

// Spreads the probability of each class that a row has ruled out evenly over its other classes. To
// scale those up instead would make a sure guess of what the fit had taken for noise.
void rule_out(std::span<const Provenance> rows, std::span<const std::string> classes,
              Matrix<double>& probabilities);

// The labels that a fit learns from. A grid shows the rows that are surest to be of one class, so
// its labels misstate the classes' sizes, and how often the learners are right. They are hidden,
// unless their class has no other label.
Targets teaching_labels(Targets targets);

}  // namespace ulmus
