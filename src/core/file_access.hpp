// Who may open what Ulmus writes. limit_output_access() is here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ulmus {

// While outputs are limited, they are also limited by this file of an input folder, and by the
// folders on the way to it.
void limit_by_part(const std::filesystem::path& input, const std::filesystem::path& part);

// The permissions that let nobody into a file of this group who is kept out of an input or its
// parts.
std::filesystem::perms allowed_access(std::optional<std::uint32_t> group = {});

// The same for a copy of one part, which reveals nothing of the others.
std::filesystem::perms allowed_for_copy(const std::filesystem::path& input,
                                        const std::filesystem::path& part,
                                        std::optional<std::uint32_t> group = {});

}  // namespace ulmus
