#include "core/file_access.hpp"

#include <sys/stat.h>

#include <set>
#include <utility>

#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

// The modes and groups of the files and folders that keep something private.
using Guards = std::set<std::pair<mode_t, gid_t>>;

// Of the inputs that limit_output_access() named, and of their parts.
Guards input_guards;
Guards part_guards;

void add_guard(const fs::path& path, Guards& guards) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
    guards.emplace(status.st_mode, status.st_gid);
}

// A folder on the way to a file may be all that keeps it private.
void add_guards(const fs::path& input, fs::path part, Guards& guards) {
  add_guard(input, guards);
  if (std::error_code missing; is_symlink(input / part, missing))
    add_guard(canonical(input / part, missing).parent_path(), guards);
  for (; !part.empty(); part = part.parent_path()) add_guard(input / part, guards);
}

mode_t allowed_by(const Guards& guards, std::optional<gid_t> group) {
  mode_t allowed = ALLPERMS;
  for (const auto& [mode, its_group] : guards) {
    const bool shares_group = group.value_or(its_group) == its_group;
    if ((mode & S_IROTH) != 0) continue;
    allowed &= shares_group && (mode & S_IRGRP) != 0 ? ~S_IRWXO : ~(S_IRWXG | S_IRWXO);
  }
  return allowed;
}

}  // namespace

void limit_output_access(const std::vector<fs::path>& inputs) {
  input_guards.clear();
  part_guards.clear();
  for (const fs::path& input : inputs) add_guard(input, input_guards);
}

void limit_by_part(const fs::path& input, const fs::path& part) {
  if (!input_guards.empty()) add_guards(input, part, part_guards);
}

mode_t allowed_access(std::optional<gid_t> group) {
  return allowed_by(input_guards, group) & allowed_by(part_guards, group);
}

mode_t allowed_for_copy(const fs::path& input, const fs::path& part, std::optional<gid_t> group) {
  Guards guards = input_guards;
  add_guards(input, part, guards);
  return allowed_by(guards, group);
}

}  // namespace ulmus
