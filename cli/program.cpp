#include "program.hpp"

#include <csignal>
#include <iostream>

#include "commands.hpp"

namespace ulmus::cli {
namespace {

int failure(std::string_view message, int status) {
  std::cerr << "ulmus: " << printable(message) << '\n';
  return status;
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, which cleans up.
  try {
    if (auto arguments = parse_arguments(argc, argv)) {
      run(*std::move(arguments));
    }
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
