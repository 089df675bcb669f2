#include "reading_line.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace ulmus::cli {
namespace {

// As a shell would read it back.
std::string quoted_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+./,:=@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::string reading_line(const CLI::App& command, const std::string& group) {
  std::string line;
  for (const CLI::Option* option : command.get_options()) {
    const bool is_data = option->get_name() == "DATA";
    const bool shapes_rows = option->get_name() == "--task" || option->get_name() == "--max-memory";
    if (!is_data && option->get_group() != group && !shapes_rows) continue;
    for (const std::string& value : option->results()) {
      if (!is_data) line += " " + option->get_name();
      if (option->get_expected_max() == 0) continue;
      line += (!is_data && value.starts_with('-') ? "=" : " ") + quoted_word(value);
    }
  }
  return line;
}

}  // namespace ulmus::cli
