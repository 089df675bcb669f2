#include "system/cgroups.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace ulmus::os {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

// The file's kth word. "max", -1 and an absent file all mean no limit.
double limit_in(const std::filesystem::path& path, int k = 0) {
  std::ifstream file(path);
  for (std::string word; k > 0; --k) file >> word;
  double value = 0;
  file >> value;
  return value > 0 ? value : no_limit;
}

void tighten(const std::filesystem::path& cgroup, ResourceLimits& limits) {
  limits.bytes = std::min(
      {limits.bytes, limit_in(cgroup / "memory.max"), limit_in(cgroup / "memory.limit_in_bytes")});
  const double quota =
      std::min(limit_in(cgroup / "cpu.max"), limit_in(cgroup / "cpu.cfs_quota_us"));
  const double period =
      std::min(limit_in(cgroup / "cpu.max", 1), limit_in(cgroup / "cpu.cfs_period_us"));
  if (period < no_limit) limits.cores = std::min(limits.cores, quota / period);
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
#ifdef __linux__
  static const ResourceLimits limits = read_cgroup_limits("/");
#else
  static const ResourceLimits limits;
#endif
  return limits;
}

}  // namespace ulmus::os
