// The names of the subfolders that files are sorted into.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ulmus {

// These hold the files that have no class, so none of them is a class when the folder is read.
inline constexpr const char* unsure_folder = "_unsure";
inline constexpr const char* unreadable_folder = "_unreadable";
inline constexpr const char* untagged_folder = "_untagged";

inline bool is_classless_folder(std::string_view name) {
  return name == unsure_folder || name == unreadable_folder || name == untagged_folder;
}

// For each class, one plain name that any system allows, and that no system confuses with another.
std::vector<std::string> folder_names(std::span<const std::string> classes);

}  // namespace ulmus
