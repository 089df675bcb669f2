// Options::class_prior as text: "a=0.7,b=0.3". Model files hold it so too.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ulmus {

// Each class's size, in any unit. No entry stands for equal sizes.
using ClassSizes = std::map<std::string, double>;

// Empty unless `text` is "uniform", or gives each name one positive size.
std::optional<ClassSizes> parse_class_sizes(std::string_view text);
std::string class_sizes_text(const ClassSizes& sizes);

}  // namespace ulmus
