#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "ulmus/export.hpp"

namespace ulmus {

// Bad data, or a run that failed. The message is one line with the place and the cause.
class ULMUS_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An Error whose message already starts with the name of the file at fault.
class ULMUS_API FileError : public Error {
 public:
  using Error::Error;
};

// An option that is out of range or contradicts another.
class ULMUS_API OptionError : public Error {
 public:
  using Error::Error;
};

// Context::cancelled returned true.
class ULMUS_API Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// `text` with its control characters escaped, as messages show a user's text.
ULMUS_API std::string printable(std::string_view text);

}  // namespace ulmus
