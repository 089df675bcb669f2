// Sentences that recur across many texts, such as greetings and footers. They would make texts
// alike that share nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ulmus {

struct Boilerplate {
  std::vector<std::uint64_t> hashes{};  // In rising order.
  std::string example{};
};

// The sentences that a hundredth of the different `texts` have, and five at least, whatever their
// case and digits, and mostly beside a rarer one. There are none if dropping them would shorten the
// texts by under a tenth. One that holds any of the classes' `names` is no boilerplate, nor are as
// many statements as there are names, if most texts open with one of those.
Boilerplate find_boilerplate(std::span<const std::string> texts,
                             std::span<const std::string> names);

// Whether the `examples`, one for each class, open with different statements of the boilerplate,
// and most of the `texts` open with one of those.
bool openings_tell_apart(std::span<const std::string> examples, std::span<const std::string> texts,
                         std::span<const std::uint64_t> hashes);

// A text that has nothing else stays whole. Saved models depend on how sentences are cut and
// hashed.
std::string without_boilerplate(std::string_view text, std::span<const std::uint64_t> hashes);
std::vector<std::string> without_boilerplate(std::span<const std::string> texts,
                                             std::span<const std::uint64_t> hashes);

}  // namespace ulmus
