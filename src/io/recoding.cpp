#include "io/recoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

iconv_t open_converter(const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail_option("{} {} is not one that `iconv -l` lists", option("encoding"),
                shown(from == "UTF-8" ? to : from));
  }
  return converter;
}

bool is_ascii(std::string_view text) {
  std::uint8_t bits = 0;
  for (const char byte : text) bits |= static_cast<std::uint8_t>(byte);
  return bits < 0x80;
}

}  // namespace

Recoder::Recoder(const std::string& from, const std::string& to)
    : converter_(open_converter(from, to), iconv_close), from_(from), to_(to) {}

std::string Recoder::convert(std::string piece, bool is_last) {
  constexpr std::size_t max_room = std::size_t{1} << 20U;
  piece.insert(0, std::exchange(unfinished_, {}));
  std::string result;
  char* input = piece.data();
  std::size_t input_left = piece.size();
  // iconv would only check such a text, at the cost of reading its numbers.
  if (from_ == "UTF-8" && to_ == "UTF-8" && is_ascii(piece)) {
    result = std::move(piece);
    input_left = 0;
  }
  result.reserve(input_left);
  while (input_left > 0) {
    const std::size_t size = result.size();
    std::size_t room = std::min(max_room, input_left + 16);
    result.resize(size + room);
    char* output = &result[size];
    const bool stopped = iconv(converter_.get(), &input, &input_left, &output, &room) == SIZE_MAX;
    const int cause = stopped ? errno : E2BIG;
    result.resize(result.size() - room);
    if (cause == EINVAL && !is_last) {
      unfinished_.assign(input, std::exchange(input_left, 0));
    } else if (cause != E2BIG) {
      fail_at_line(n_lines_ + std::ranges::count(result, '\n') + 1);
    }
  }
  if (!is_last) n_lines_ += std::ranges::count(result, '\n');
  return result;
}

void Recoder::fail_at_line(std::int64_t line) const {
  if (to_ != "UTF-8") {
    fail_at({.line = line}, phrase("it has a character that {} lacks", printable(to_)),
            {phrase("save the input as UTF-8")});
  }
  const std::string given = folded(from_);
  fail_at(
      {.line = line}, phrase("the text is not {}", printable(from_)),
      {given == "utf-8" || given == "utf8"
           ? phrase("name its encoding with {}, such as windows-1252 or UTF-16", option("encoding"))
           : phrase("name another with {}, or save the file as UTF-8", option("encoding"))});
}

std::string recode(std::string text, const std::string& from, const std::string& to) {
  return Recoder(from, to).convert(std::move(text), true);
}

}  // namespace ulmus
