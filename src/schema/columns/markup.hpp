// HTML in a cell of text, as mail and help desks export it.
#pragma once

#include <string>
#include <string_view>

namespace ulmus {

// What a reader would see, with a line for each block. Only a text that closes a tag or breaks a
// line has tags, so that vector<int> stays. Saved models depend on all of this.
std::string without_markup(std::string_view text);

}  // namespace ulmus
