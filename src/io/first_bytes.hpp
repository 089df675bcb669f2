#pragma once

#include <string_view>

namespace ulmus {

// At most `count` bytes from the start of UTF-8 text, without half a character at the end.
inline std::string_view first_bytes(std::string_view text, std::size_t count) {
  while (count > 0 && count < text.size() &&
         (static_cast<unsigned char>(text[count]) & 0xC0U) == 0x80U) {
    --count;
  }
  return text.substr(0, count);
}

}  // namespace ulmus
