#include "io/recoding.hpp"

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

bool is_ascii(std::string_view text) {
  std::uint8_t bits = 0;
  for (const char byte : text) bits |= static_cast<std::uint8_t>(byte);
  return bits < 0x80;
}

}  // namespace

Recoder::Recoder(const std::string& from, const std::string& to)
    : converter_(from, to), from_(from), to_(to) {
  refuse(!converter_, "{} {} is unknown; name one such as windows-1252, UTF-16 or Shift_JIS",
         option("encoding"), shown(from == "UTF-8" ? to : from));
}

std::string Recoder::convert(std::string piece, bool is_last) {
  constexpr std::size_t max_room = std::size_t{1} << 20U;
  piece.insert(0, std::exchange(unfinished_, {}));
  std::string result;
  std::span<char> input(piece);
  // iconv would only check such a text, at the cost of reading its numbers.
  if (from_ == "UTF-8" && to_ == "UTF-8" && is_ascii(piece)) {
    result = std::move(piece);
    input = {};
  }
  result.reserve(input.size());
  while (!input.empty()) {
    using Stop = os::Converter::Stop;
    const std::size_t size = result.size();
    result.resize(size + std::min(max_room, input.size() + 16));
    std::span<char> room = std::span(result).subspan(size);
    const Stop stop = converter_.convert(input, room);
    result.resize(result.size() - room.size());
    if (stop == Stop::within_character && !is_last) {
      unfinished_.assign(input.begin(), input.end());
      break;
    }
    if (stop != Stop::done_or_full) fail_at_line(n_lines_ + std::ranges::count(result, '\n') + 1);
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
