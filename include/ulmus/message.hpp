// Errors, warnings and notes as values. Their wording may change between releases.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ulmus/export.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

enum class MessageCode {
  note,
  warning,
  not_converged,  // A warning that a solver stopped at its iteration limit.
  bad_data,
  bad_option,
  needs_all_rows,  // An option is refused because the rows come in parts.
  cancelled,
  detail,  // A note on the method's own steps, which few readers need.
};

// Numbers count from 1; 0 or an empty name does not apply.
struct Place {
  std::string file{};
  Index line = 0;
  Index row = 0;
  Index column = 0;
  std::string column_name{};

  bool operator==(const Place&) const = default;
};

// An option, by the name of its flag with underscores for hyphens, and perhaps a value for it.
struct OptionMention {
  std::string name{};
  std::string value{};

  bool operator==(const OptionMention&) const = default;
};

// Text, with the options in it kept apart for a front end to spell.
using Phrase = std::vector<std::variant<std::string, OptionMention>>;

struct Message {
  MessageCode code = MessageCode::bad_data;
  Place place = Place();  // Not braces, which g++ 12 destroys twice if a later member throws.
  Phrase cause{};
  // Alternatives, any of which may help.
  std::vector<Phrase> advice{};

  bool is_warning() const {
    return code == MessageCode::warning || code == MessageCode::not_converged;
  }
  bool operator==(const Message&) const = default;
};

// How a front end spells an option; empty if it has no such option.
using OptionSpelling = std::function<std::optional<std::string>(const OptionMention&)>;

// The command's spelling, such as "--n-hidden 50".
ULMUS_API std::string as_flag(const OptionMention& option);

// "PLACE: CAUSE; ADVICE, or ADVICE", without the advice that needs an option which `spell` lacks.
ULMUS_API std::string to_text(const Message& message, const OptionSpelling& spell = as_flag);

// What a run did.
struct Summary {
  std::vector<Message> messages{};
  double seconds = 0;
};

}  // namespace ulmus
