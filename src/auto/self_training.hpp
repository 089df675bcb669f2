// What the unlabelled rows teach about tags.
#pragma once

#include "auto/class_names.hpp"
#include "auto/recipe.hpp"

namespace ulmus {

// The `teacher` is the recipe's kernel ELM. Its calibrated probabilities P, with the given labels
// in their place, are the targets of a linear student on all rows X, labelled or not:
//
//   (X'X + ridge I) B = X'P,   with X and P centred.
//
// Calibration flattens the noise in the many low scores, and the rows then show the direction in
// which each tag lies. Each fold of the labels has a teacher and a student that do not see it.
// Returns the student if its held-out log loss is the lower, and else the teacher. Labels that
// outnumber the other rows leave little to gain, and keep the teacher too.
GroupFit self_trained(const Job& job, const Elm& elm, const MappedRows& rows,
                      const NamedLabels& labels, GroupFit teacher);

}  // namespace ulmus
