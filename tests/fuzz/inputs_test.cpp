#include <set>

#include "core/files.hpp"
#include "fuzz/targets.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

// inputs/TARGET/ holds the fuzzer's seeds. Those named good-* are accepted. Any other is named bad-
// and then words of its error, with hyphens for blanks.
TEST(Fuzz, GoodInputsAreAcceptedAndBadOnesRefusedForTheirFault) {
  std::map<std::string, std::set<bool>> outcomes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/inputs")) {
    if (!entry.is_regular_file()) continue;
    const std::filesystem::path& path = entry.path();
    const std::string target = path.parent_path().filename();
    const std::string error = fuzz::run(target, read_file(path));
    std::string name = path.filename();
    std::ranges::replace(name, '-', ' ');
    if (name.starts_with("good ")) {
      EXPECT_EQ(error, "") << path;
    } else {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, name.substr(4), error) << path;
    }
    outcomes[target].insert(error.empty());
  }
  EXPECT_EQ(outcomes.size(), 8);
  for (const auto& [target, seen] : outcomes) EXPECT_EQ(seen.size(), 2) << target;
}

}  // namespace
}  // namespace ulmus
