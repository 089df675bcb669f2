// iconv, which is a part of the C library on Linux, and a library of its own elsewhere.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace ulmus::os {

class Converter {
 public:
  enum class Stop { done_or_full, within_character, bad_character };

  Converter(const std::string& from, const std::string& to);
  // False if either encoding is unknown.
  explicit operator bool() const { return state_ != nullptr; }

  // Converts what it can, and leaves the rest of each span.
  Stop convert(std::span<char>& input, std::span<char>& output);

 private:
  std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace ulmus::os
