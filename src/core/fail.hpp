// Throwing errors with formatted messages.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "ulmus/error.hpp"

namespace ulmus {

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Exception(fmt::format(message, std::forward<Args>(args)...));
}

// Runs `work`, and puts the file's name before any error that does not name one yet.
template <class Work>
auto in_file(std::string_view file, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const FileError&) {
    throw;
  } catch (const OptionError&) {
    throw;
  } catch (const Error& error) {
    fail<FileError>("{}: {}", file == "-" ? "standard input" : file, error.what());
  }
}

}  // namespace ulmus
