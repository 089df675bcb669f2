// Who may open what Ulmus writes. limit_output_access() is here.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <span>

namespace ulmus {

// The permissions that let nobody into a file of this group who is kept out of an input, or out of
// one of these `sources`.
mode_t allowed_access(std::optional<gid_t> group = {},
                      std::span<const std::filesystem::path> sources = {});

}  // namespace ulmus
