#include "core/tag_cells.hpp"

#include <fmt/ranges.h>

#include <vector>

#include "core/messages.hpp"

namespace ulmus {

std::string joined_tags(std::span<const std::string> tags) {
  if (tags.empty()) return std::string(no_tags);
  return fmt::to_string(fmt::join(tags, std::string{tag_separator}));
}

std::string tags_text(std::span<const std::string> names, std::span<const double> values,
                      std::span<const double> thresholds) {
  std::vector<std::string> tags;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (values[k] >= (thresholds.empty() ? 1 : thresholds[k])) tags.push_back(names[k]);
  }
  return joined_tags(tags);
}

}  // namespace ulmus
