#include "core/file_access.hpp"

#include <sys/stat.h>

#include <vector>

#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

// The inputs that limit_output_access() named.
std::vector<struct stat> private_inputs;

void add_statuses(std::span<const std::filesystem::path> paths, std::vector<struct stat>& list) {
  for (const std::filesystem::path& path : paths) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
      list.push_back(status);
  }
}

}  // namespace

void limit_output_access(const std::vector<std::filesystem::path>& inputs) {
  private_inputs.clear();
  add_statuses(inputs, private_inputs);
}

mode_t allowed_access(std::optional<gid_t> group, std::span<const std::filesystem::path> sources) {
  std::vector<struct stat> inputs = private_inputs;
  add_statuses(sources, inputs);
  mode_t allowed = ALLPERMS;
  for (const struct stat& input : inputs) {
    const bool shares_group = group.value_or(input.st_gid) == input.st_gid;
    if ((input.st_mode & S_IROTH) != 0) continue;
    allowed &= shares_group && (input.st_mode & S_IRGRP) != 0 ? ~S_IRWXO : ~(S_IRWXG | S_IRWXO);
  }
  return allowed;
}

}  // namespace ulmus
