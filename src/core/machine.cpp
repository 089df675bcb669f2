#include "core/machine.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// The file's kth word. "max", -1 and an absent file all mean no limit.
double limit_in(const std::filesystem::path& path, int k = 0) {
  std::ifstream file(path);
  std::string word;
  while (k-- >= 0) file >> word;
  const double value = parse_double(word).value_or(0);
  return value > 0 ? value : infinity;
}

void tighten(const std::filesystem::path& cgroup, ResourceLimits& limits) {
  limits.bytes = std::min(
      {limits.bytes, limit_in(cgroup / "memory.max"), limit_in(cgroup / "memory.limit_in_bytes")});
  const double quota =
      std::min(limit_in(cgroup / "cpu.max"), limit_in(cgroup / "cpu.cfs_quota_us"));
  const double period =
      std::min(limit_in(cgroup / "cpu.max", 1), limit_in(cgroup / "cpu.cfs_period_us"));
  if (period < infinity) limits.cores = std::min(limits.cores, quota / period);
}

}  // namespace

ResourceLimits read_cgroup_limits(const std::filesystem::path& root) {
  ResourceLimits limits;
  std::ifstream cgroups(root / "proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2.
  for (std::string id, controllers, path; std::getline(cgroups, id, ':') &&
                                          std::getline(cgroups, controllers, ':') &&
                                          std::getline(cgroups, path);) {
    // A container may see its own cgroup at the top, and none of the folders of PATH.
    std::filesystem::path cgroup = root / "sys/fs/cgroup" / controllers;
    tighten(cgroup, limits);
    for (const auto& folder : std::filesystem::path(path).relative_path())
      tighten(cgroup /= folder, limits);
  }
  return limits;
}

const ResourceLimits& process_limits() {
  static const ResourceLimits limits = read_cgroup_limits("/");
  return limits;
}

}  // namespace ulmus
