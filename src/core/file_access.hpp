// Who may open what Ulmus writes. limit_output_access() is here.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace ulmus {

// While outputs are limited, they are also limited by this file of an input folder, and by the
// folders on the way to it.
void limit_by_part(const std::filesystem::path& input, const std::filesystem::path& part);

// The permissions that let nobody into a file of this group who is kept out of an input or its
// parts.
mode_t allowed_access(std::optional<gid_t> group = {});

// The same for a copy of one part, which reveals nothing of the others.
mode_t allowed_for_copy(const std::filesystem::path& input, const std::filesystem::path& part,
                        std::optional<gid_t> group = {});

}  // namespace ulmus
