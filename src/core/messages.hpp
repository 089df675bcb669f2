// Making messages, throwing them and collecting them. Library code never spells a flag: it
// passes option("n_hidden") as an argument of the format.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "ulmus/error.hpp"

namespace ulmus {

inline OptionMention option(std::string name, std::string value = {}) {
  return {std::move(name), std::move(value)};
}

// phrase() without its types. mentions[k] is argument k if that is an option, else null.
Phrase compose(fmt::string_view format, fmt::format_args arguments,
               std::initializer_list<const OptionMention*> mentions);

inline const OptionMention* mention_in(const OptionMention& argument) { return &argument; }
template <class Other>
const OptionMention* mention_in(const Other& /*argument*/) {
  return nullptr;
}

// As fmt::format() with the arguments in order, but those from option() stay values.
template <class... Args>
Phrase phrase(fmt::format_string<const Args&...> format, const Args&... arguments) {
#if FMT_VERSION >= 100000
  const fmt::string_view text = format.get();
#else
  const fmt::string_view text = format;
#endif
  return compose(text, fmt::make_format_args(arguments...), {mention_in(arguments)...});
}

// The advice to lower any of these options.
std::vector<Phrase> lowering(std::initializer_list<const char*> options);

// "line 3, column 'x'", without the file.
std::string place_text(const Place& place);

// This is out of line, which keeps the code at each of the many callers small.
Message plain_message(MessageCode code, Phrase cause);

// Throws the kind of Error that suits the message's code and place.
[[noreturn]] void fail(Message message);

[[noreturn]] void fail(Phrase cause, std::vector<Phrase> advice);
[[noreturn]] void fail_at(Place place, Phrase cause, std::vector<Phrase> advice);

template <class... Args>
[[noreturn]] void fail(fmt::format_string<const Args&...> format, const Args&... arguments) {
  fail(plain_message(MessageCode::bad_data, phrase(format, arguments...)));
}

template <class... Args>
[[noreturn]] void fail_at(const Place& place, fmt::format_string<const Args&...> format,
                          const Args&... arguments) {
  fail({.place = place, .cause = phrase(format, arguments...)});
}

template <class... Args>
[[noreturn]] void fail_option(fmt::format_string<const Args&...> format, const Args&... arguments) {
  fail(plain_message(MessageCode::bad_option, phrase(format, arguments...)));
}

template <class... Args>
void refuse(bool is_bad_option, fmt::format_string<const Args&...> format,
            const Args&... arguments) {
  if (is_bad_option) fail_option(format, arguments...);
}

// Runs `work`. If that meets bad data in no named file, `locate` may add to the error's Place.
template <class Locate, class Work>
auto locating_errors(Locate locate, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    Message message = error.message();
    if (message.code != MessageCode::bad_data) throw;
    locate(message.place);
    fail(std::move(message));
  }
}

template <class Work>
auto in_file(std::string_view file, Work&& work) {
  return locating_errors(
      [file](Place& place) { place.file = file == "-" ? "standard input" : file; },
      std::forward<Work>(work));
}

// Adds a note or a warning.
void add(Message message, Summary& summary);
// Adds a message that the summary does not have yet.
void add_once(Message message, Summary& summary);
// Adds all of `later`, but no warning twice.
void append(const Summary& later, Summary& summary);
// The warnings, as the command spells them.
std::vector<std::string> warning_texts(const Summary& summary);

inline void warn(Summary& summary, Place place, Phrase cause, std::vector<Phrase> advice = {}) {
  add({MessageCode::warning, std::move(place), std::move(cause), std::move(advice)}, summary);
}

template <class... Args>
void note(Summary& summary, fmt::format_string<const Args&...> format, const Args&... arguments) {
  add(plain_message(MessageCode::note, phrase(format, arguments...)), summary);
}

}  // namespace ulmus

// Lets fmt check a format that takes an option. compose() never calls it.
template <>
struct fmt::formatter<ulmus::OptionMention> : fmt::formatter<fmt::string_view> {
  auto format(const ulmus::OptionMention& option, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(option.name, context);
  }
};
