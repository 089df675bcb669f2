#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ulmus/export.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// Bad data, or a run that failed. what() is message() in one line, as the command spells it.
class ULMUS_API Error : public std::runtime_error {
 public:
  explicit Error(Message message);
  explicit Error(const std::string& text) : Error(Message{.cause = {text}}) {}

  const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;  // Shared, as copying an exception must not throw.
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
  explicit OptionError(const std::string& text)
      : Error(Message{.code = MessageCode::bad_option, .cause = {text}}) {}
};

// Context::cancelled returned true.
class ULMUS_API Cancelled : public Error {
 public:
  Cancelled() : Error(Message{.code = MessageCode::cancelled, .cause = {"cancelled"}}) {}
};

// `text` with its control characters escaped, as messages show a user's text.
ULMUS_API std::string printable(std::string_view text);

}  // namespace ulmus
