#include "core/messages.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "core/text.hpp"

namespace ulmus {
namespace {

bool can_spell(const Phrase& words, const OptionSpelling& spell) {
  return std::ranges::all_of(words, [&](const auto& part) {
    const auto* mention = std::get_if<OptionMention>(&part);
    return mention == nullptr || spell(*mention);
  });
}

std::string spelled(const Phrase& words, const OptionSpelling& spell) {
  std::string text;
  for (const auto& part : words) {
    const auto* mention = std::get_if<OptionMention>(&part);
    text +=
        mention != nullptr ? spell(*mention).value_or(mention->name) : std::get<std::string>(part);
  }
  return text;
}

}  // namespace

std::string as_flag(const OptionMention& option) {
  std::string flag = "--" + option.name;
  std::ranges::replace(flag, '_', '-');
  if (option.value.empty()) return flag;
  // After a blank, a negative number would be taken for another flag.
  return flag + (option.value.starts_with('-') ? '=' : ' ') + option.value;
}

std::string place_text(const Place& place) {
  std::vector<std::string> parts;
  if (place.line > 0) parts.push_back(fmt::format("line {}", place.line));
  if (place.row > 0) parts.push_back(fmt::format("row {}", place.row));
  if (!place.column_name.empty()) {
    parts.push_back("column " + shown(place.column_name));
  } else if (place.column > 0) {
    parts.push_back(fmt::format("column {}", place.column));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string to_text(const Message& message, const OptionSpelling& spell) {
  std::string text;
  for (const std::string& part : {message.place.file, place_text(message.place)}) {
    if (!part.empty()) text += part + ": ";
  }
  text += spelled(message.cause, spell);
  const char* joint = "; ";
  for (const Phrase& advice : message.advice) {
    if (can_spell(advice, spell)) text += std::exchange(joint, ", or ") + spelled(advice, spell);
  }
  return text;
}

Error::Error(Message message)
    : std::runtime_error(to_text(message)),
      message_(std::make_shared<const Message>(std::move(message))) {}

Phrase compose(fmt::string_view format, fmt::format_args arguments,
               std::initializer_list<const OptionMention*> mentions) {
  std::string_view rest(format.data(), format.size());
  Phrase parts{""};
  int position = 0;
  for (const OptionMention* mention : mentions) {
    const std::size_t open = rest.find('{');
    const std::size_t close = rest.find('}', open);
    auto& text = std::get<std::string>(parts.back());
    text += rest.substr(0, open);
    if (mention != nullptr) {
      parts.insert(parts.end(), {*mention, ""});
    } else {
      // "{:g}" becomes "{2:g}".
      text += fmt::vformat(fmt::format("{{{}{}", position, rest.substr(open + 1, close - open)),
                           arguments);
    }
    rest.remove_prefix(close + 1);
    ++position;
  }
  std::get<std::string>(parts.back()) += rest;
  return parts;
}

std::vector<Phrase> lowering(std::initializer_list<const char*> options) {
  std::vector<Phrase> advice;
  for (const char* name : options) advice.push_back(phrase("lower {}", option(name)));
  return advice;
}

Message plain_message(MessageCode code, Phrase cause) {
  return {.code = code, .cause = std::move(cause)};
}

void fail(Message message) {
  if (message.code != MessageCode::bad_data) throw OptionError(std::move(message));
  if (!message.place.file.empty()) throw FileError(std::move(message));
  throw Error(std::move(message));
}

void fail(Phrase cause, std::vector<Phrase> advice) {
  fail_at({}, std::move(cause), std::move(advice));
}

void fail_at(Place place, Phrase cause, std::vector<Phrase> advice) {
  fail({MessageCode::bad_data, std::move(place), std::move(cause), std::move(advice)});
}

void add(Message message, Summary& summary) { summary.messages.push_back(std::move(message)); }

void add_once(Message message, Summary& summary) {
  if (std::ranges::count(summary.messages, message) == 0) add(std::move(message), summary);
}

void append(const Summary& later, Summary& summary) {
  for (const Message& message : later.messages)
    (message.is_warning() ? add_once : add)(message, summary);
}

std::vector<std::string> warning_texts(const Summary& summary) {
  std::vector<std::string> texts;
  for (const Message& message : summary.messages) {
    if (message.is_warning()) texts.push_back(to_text(message));
  }
  return texts;
}

}  // namespace ulmus
