#include "program.hpp"

#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "system/process.hpp"

namespace ulmus::cli {
namespace {

int failure(std::string_view message, int status) {
  std::cerr << "ulmus: " << printable(message) << '\n';
  return status;
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  const os::CommandScope command;
  std::vector<const char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), [](const auto& word) { return word.c_str(); });
  try {
    if (auto arguments = parse_arguments(static_cast<int>(pointers.size()), pointers.data()))
      run(*std::move(arguments));
    std::cout.flush();
    return 0;
  } catch (const OptionError& error) {
    return failure(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return failure("out of memory; lower --n-hidden, or set --max-memory", 1);
  } catch (const std::exception& error) {
    return failure(error.what(), 1);
  }
}

}  // namespace ulmus::cli
