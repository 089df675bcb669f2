#pragma once

#include <set>
#include <string>
#include <string_view>

namespace ulmus {

// The words at the start of a text that could be keywords: folded, and with a letter. Chinese and
// Japanese have no blanks, so each pair of adjacent characters stands for a word there.
std::set<std::string> distinct_words(std::string_view text);

}  // namespace ulmus
