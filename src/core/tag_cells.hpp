// How one cell spells a row's tags.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ulmus {

inline constexpr char tag_separator = '|';
// An empty cell is a row without a label, so this is one whose label has no tags.
inline constexpr std::string_view no_tags = "none";

// As in "a|b", or "none".
std::string joined_tags(std::span<const std::string> tags);

// The same for the `names` whose values reach their thresholds, or 1 if there are no
// thresholds.
std::string tags_text(std::span<const std::string> names, std::span<const double> values,
                      std::span<const double> thresholds = {});

}  // namespace ulmus
