// The ways in which other programs put several labels in one cell.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulmus {

// The items of a list as JSON or Python spells it, or of Label Studio's {"choices": [...]}. Empty
// for any other cell, and for a list of numbers unless it `may_be_numbers`.
std::optional<std::vector<std::string>> listed_items(std::string_view cell,
                                                     bool may_be_numbers = true);

// The tags in a cell of any form, each as code_text() spells it.
std::vector<std::string> split_tags(const std::string& cell);

// doccano joins tags with #. If no cell has tags in another form, and some tag is both joined so
// and alone, this joins them as Ulmus does.
void replace_joining_hashes(std::vector<std::string>& cells);

}  // namespace ulmus
