#include "io/folder_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// Most file systems allow 255.
constexpr std::size_t max_folder_name_bytes = 120;

// Windows takes these for devices, whatever ending follows.
bool is_device_name(const std::string& name) {
  static const std::set<std::string> devices{"con", "prn", "aux", "nul", "conin$", "conout$"};
  const std::string stem = folded(trimmed(split(name, '.')[0]));
  const bool is_port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                       stem[3] >= '0' && stem[3] <= '9';
  return is_port || devices.contains(stem);
}

std::string safe_name(const std::string& wanted) {
  std::string name(first_bytes(wanted, max_folder_name_bytes));
  const auto is_forbidden = [](char c) {
    return static_cast<unsigned char>(c) < ' ' || c == '\x7F' ||
           std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_forbidden, '_');
  if (name.empty()) return "_";
  // A first point would hide the folder, and Windows drops a last point or space.
  for (char* end : {&name.front(), &name.back()}) {
    if (*end == '.' || *end == ' ') *end = '_';
  }
  return is_device_name(name) ? "_" + name : name;
}

}  // namespace

std::vector<std::string> folder_names(std::span<const std::string> classes) {
  std::set<std::string> taken{unsure_folder, unreadable_folder, untagged_folder};
  std::vector<std::string> names(classes.size());
  // A class that is safe as it stands has the first claim to its name.
  for (const bool as_it_stands : {true, false}) {
    for (std::size_t k = 0; k < classes.size(); ++k) {
      const std::string safe = safe_name(classes[k]);
      if ((safe == classes[k]) != as_it_stands) continue;
      int number = 1;
      while (!taken.insert(folded(numbered_name(safe, "", number))).second) ++number;
      names[k] = numbered_name(safe, "", number);
    }
  }
  return names;
}

}  // namespace ulmus
