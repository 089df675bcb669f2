#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <map>

#include "core/temporary_name.hpp"
#include "system/cgroups.hpp"

namespace ulmus {
namespace {

using os::ResourceLimits;

ResourceLimits limits_of(const std::string& cgroups,
                         const std::map<std::string, std::string>& files) {
  const TemporaryName name(std::filesystem::temp_directory_path());
  const std::filesystem::path& root = name.path();
  const auto write = [](const std::filesystem::path& path, const std::string& text) {
    create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", cgroups);
  for (const auto& [path, text] : files) write(root / "sys/fs/cgroup" / path, text);
  const ResourceLimits limits = os::read_cgroup_limits(root);
  remove_all(root);
  return limits;
}

TEST(Machine, TheTightestLimitOfAGroupAndItsAncestorsHolds) {
  const ResourceLimits limits = limits_of("0::/pod/job", {{"pod/memory.max", "1000"},
                                                          {"pod/job/memory.max", "max"},
                                                          {"pod/cpu.max", "max 100000"},
                                                          {"pod/job/cpu.max", "150000 100000"}});
  EXPECT_EQ(limits.bytes, 1000);
  EXPECT_EQ(limits.cores, 1.5);
}

TEST(Machine, VersionOneIsReadWhereAContainerSeesItsGroupAtTheTop) {
  const ResourceLimits limits = limits_of("4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n0::/",
                                          {{"memory/memory.limit_in_bytes", "2000"},
                                           {"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                           {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.bytes, 2000);
  EXPECT_EQ(limits.cores, 0.5);
}

TEST(Machine, WithoutAQuotaThereIsNoLimit) {
  const ResourceLimits limits =
      limits_of("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_TRUE(std::isinf(limits.bytes) && std::isinf(limits.cores));
}

TEST(Machine, OneProcessNeverUsesATemporaryNameTwice) {
  EXPECT_NE(TemporaryName("absent").path(), TemporaryName("absent").path());
}

}  // namespace
}  // namespace ulmus
