#include "core/class_sizes.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace ulmus {

// A name may hold commas, so only a comma after "=number" ends an entry.
std::optional<ClassSizes> parse_class_sizes(std::string_view text) {
  ClassSizes sizes;
  if (text == "uniform") return sizes;
  std::string entry;
  for (const std::string_view part : split(text, ',')) {
    entry += part;
    const std::string_view whole = entry;
    const std::size_t sign = whole.rfind('=');
    const auto size = parse_double(trimmed(whole.substr(sign + 1)));
    if (sign == std::string::npos || !size) {
      entry += ',';
      continue;
    }
    if (!(*size >= 1e-12 && *size <= 1e15)) return std::nullopt;
    if (!sizes.emplace(trimmed(whole.substr(0, sign)), *size).second) return std::nullopt;
    entry.clear();
  }
  return entry.empty() && !sizes.empty() ? std::optional(sizes) : std::nullopt;
}

std::string class_sizes_text(const ClassSizes& sizes) {
  std::string text;
  for (const auto& [name, size] : sizes) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, number_text(size));
  }
  return text.empty() ? "uniform" : text;
}

}  // namespace ulmus
