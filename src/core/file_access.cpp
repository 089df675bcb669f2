#include "core/file_access.hpp"

#include <set>
#include <utility>

#include "system/files.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

// The modes and groups of the files and folders that keep something private.
using Guards = std::set<std::pair<fs::perms, std::uint32_t>>;

// Of the inputs that limit_output_access() named, and of their parts.
Guards input_guards;
Guards part_guards;

void add_guard(const fs::path& path, Guards& guards) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (status && (status->is_regular() || status->is_folder()))
    guards.emplace(status->permissions, status->group);
}

// A folder on the way to a file may be all that keeps it private.
void add_guards(const fs::path& input, fs::path part, Guards& guards) {
  add_guard(input, guards);
  if (os::is_link(input / part)) add_guard(os::real_path(input / part).parent_path(), guards);
  for (; !part.empty(); part = part.parent_path()) add_guard(input / part, guards);
}

fs::perms allowed_by(const Guards& guards, std::optional<std::uint32_t> group) {
  using enum fs::perms;
  fs::perms allowed = all;
  for (const auto& [mode, its_group] : guards) {
    if ((mode & others_read) != none) continue;
    allowed &= ~others_all;
    if (group.value_or(its_group) != its_group || (mode & group_read) == none)
      allowed &= ~group_all;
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

fs::perms allowed_access(std::optional<std::uint32_t> group) {
  return allowed_by(input_guards, group) & allowed_by(part_guards, group);
}

fs::perms allowed_for_copy(const fs::path& input, const fs::path& part,
                           std::optional<std::uint32_t> group) {
  Guards guards = input_guards;
  add_guards(input, part, guards);
  return allowed_by(guards, group);
}

}  // namespace ulmus
