// Text from one encoding to another. The error for a bad byte names its line.
#pragma once

#include <cstdint>
#include <string>

#include "system/converter.hpp"

namespace ulmus {

// For a text that comes in pieces, which may end within a character.
class Recoder {
 public:
  Recoder(const std::string& from, const std::string& to);
  std::string convert(std::string piece, bool is_last);

 private:
  [[noreturn]] void fail_at_line(std::int64_t line) const;

  os::Converter converter_;
  std::string from_;
  std::string to_;
  std::string unfinished_;
  std::int64_t n_lines_ = 0;
};

std::string recode(std::string text, const std::string& from, const std::string& to);

}  // namespace ulmus
