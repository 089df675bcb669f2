// What a container allows this process, which may be far less than the machine has.
#pragma once

#include <filesystem>
#include <limits>

namespace ulmus::os {

struct ResourceLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();
};

// The tightest limits of the process's cgroups and of their ancestors, in either version of
// Linux's interface. /proc and /sys are found under `root`.
ResourceLimits read_cgroup_limits(const std::filesystem::path& root);

// This process's limits, which are read once. Other systems than Linux have none.
const ResourceLimits& process_limits();

}  // namespace ulmus::os
