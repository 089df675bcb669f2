// The expected accuracy, each class's share and recall, and the thresholds for accepting a row.
#pragma once

#include "trust/assessment.hpp"

namespace ulmus {

Assessment assess_classes(const TestedFit& fit);

}  // namespace ulmus
