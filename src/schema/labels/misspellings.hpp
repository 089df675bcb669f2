// Class names that may be slips for others.
#pragma once

#include <map>
#include <span>
#include <string>

#include "ulmus/message.hpp"

namespace ulmus {

// Whether `typed` is one or two letters from `name`, and mostly the same. Digits must agree.
bool is_near_miss(const std::string& typed, const std::string& name);

// For each rare class whose name nearly is that of a common one, the common class.
std::map<Index, Index> misspelt_classes(std::span<const std::string> names,
                                        std::span<const Index> sizes);

void warn_of_misspelt_classes(std::span<const std::string> names, std::span<const Index> sizes,
                              Summary& summary);

}  // namespace ulmus
