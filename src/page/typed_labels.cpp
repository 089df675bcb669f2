#include "page/typed_labels.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/recoding.hpp"
#include "io/units.hpp"
#include "schema/labels/tags.hpp"
#include "session/answers.hpp"

namespace ulmus {
namespace {

constexpr std::size_t max_line_bytes = 1000;

// Empty if it means "no label".
std::string as_read(const std::string& cell, const ReadOptions& options, char decimal) {
  return list_targets({.cells = {cell}, .decimal = decimal}, {options, no_layout}).cells[0];
}

std::string typed_value(const std::string& answer, const ReadOptions& options, char decimal,
                        const std::string& unit) {
  const std::optional<double> value =
      number_in(unit.empty() ? abbreviated_count : unit, trimmed(answer), decimal);
  if (!value || !std::isfinite(*value)) {
    fail("{} is not a number{}; write one as in 1234{}5", shown(answer),
         unit.empty() ? "" : " of " + shown(unit), decimal);
  }
  std::string text = as_read(number_text(*value), options, '.');
  if (text.empty()) fail("{} means \"no label\", by {}", shown(answer), option("unlabeled"));
  return text;
}

}  // namespace

std::string class_name(const std::string& answer, const std::vector<std::string>& classes,
                       const ReadOptions& options, const Dialect& dialect) {
  if (std::ranges::count(classes, answer) > 0) return answer;
  check_line(answer, "a class's name", {});
  const char decimal = dialect.decimal;
  std::string name = as_read(answer, options, decimal);
  if (!dialect.classes_keep_points) name = as_read(with_decimal(name, decimal), options, decimal);
  if (!options.verbatim) name = std::string(unguarded(name));
  if (name.empty()) fail("{} means \"no label\"; give the class another name", shown(answer));
  if (options.task == Task::multilabel) check_tag_name(name);
  name = spelled_class(name, classes,
                       options.classes.empty() ? NewClasses::allowed : NewClasses::refused);
  check_line(name, "a class's name", dialect);
  return name;
}

std::string typed_label(const std::string& answer, const std::vector<std::string>& classes,
                        const ReadOptions& options, const Dialect& dialect,
                        const std::string& unit) {
  if (options.task == Task::classify) return class_name(answer, classes, options, dialect);
  if (options.task == Task::regress) return typed_value(answer, options, dialect.decimal, unit);
  if (spelling_key(answer).empty()) fail("a tag needs a name");
  return joined_tags(transformed(tags_in(answer), [&](const std::string& tag) {
    return class_name(tag, classes, options, dialect);
  }));
}

void check_line(const std::string& text, const char* what, const Dialect& dialect) {
  if (text.size() > max_line_bytes || printable(text) != text)
    fail("{} must be one line of at most {} bytes", what, max_line_bytes);
  try {
    recode(text, "UTF-8", dialect.encoding);
  } catch (const Error&) {
    fail("{} cannot be written in the data's encoding, {}", shown(text), dialect.encoding);
  }
}

}  // namespace ulmus
