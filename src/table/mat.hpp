// MATLAB files, through libmatio.
#pragma once

#include "table/array.hpp"

namespace ulmus {

// `variable`, or if that is empty a usual pair (fea/gnd, X/Y, X/y) or the file's only array. For
// Wanted::labels, the labels come back as `features`.
LabeledArray read_mat(const std::string& path, const std::string& variable, Wanted wanted);

}  // namespace ulmus
