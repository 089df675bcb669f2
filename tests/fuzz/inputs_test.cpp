#include "core/files.hpp"
#include "fuzz/targets.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

// inputs/TARGET/ holds the fuzzer's seeds, named good-*, and the inputs that it broke a parser
// with.
TEST(Fuzz, GoodInputsAreAcceptedAndTheOthersRefused) {
  Index count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(ULMUS_FUZZ_INPUTS)) {
    if (!entry.is_regular_file()) continue;
    const std::filesystem::path& path = entry.path();
    const std::string error = fuzz::run(path.parent_path().filename(), read_file(path));
    EXPECT_EQ(error.empty(), path.filename().string().starts_with("good-")) << path << error;
    ++count;
  }
  EXPECT_GE(count, 5);
}

}  // namespace
}  // namespace ulmus
