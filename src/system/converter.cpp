#include "system/converter.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>

namespace ulmus::os {

Converter::Converter(const std::string& from, const std::string& to)
    : state_(nullptr, [](void* state) { iconv_close(static_cast<iconv_t>(state)); }) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) != -1) state_.reset(opened);
}

Converter::Stop Converter::convert(std::span<char>& input, std::span<char>& output) {
  char* from = input.data();
  char* to = output.data();
  std::size_t n_unread = input.size();
  std::size_t room = output.size();
  const bool has_stopped =
      iconv(static_cast<iconv_t>(state_.get()), &from, &n_unread, &to, &room) == SIZE_MAX;
  input = input.last(n_unread);
  output = output.last(room);
  if (!has_stopped || errno == E2BIG) return Stop::done_or_full;
  return errno == EINVAL ? Stop::within_character : Stop::bad_character;
}

}  // namespace ulmus::os
