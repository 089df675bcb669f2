#include "io/predicted_copies.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <string>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "system/files.hpp"

namespace ulmus {
namespace {

constexpr const char* record_name = ".ulmus-predicted";

std::string path_hash(std::string_view path) {
  return fmt::format("{:016x}", stable_hash(composed(path)));
}

}  // namespace

bool record_predicted_copy(const std::filesystem::path& folder, const std::filesystem::path& copy) {
  // It is open to those who may read the copy.
  const std::optional<os::FileStatus> status = os::status_of(folder / copy);
  if (!status) return false;
  const os::Descriptor record = os::open_file(folder / record_name, os::Opening::append,
                                              status->permissions & os::anyone_reads_and_writes);
  return record && os::write_all(record, path_hash(copy.generic_string()) + '\n');
}

std::vector<Index> predicted_copies(const Table& table) {
  const std::filesystem::path path = std::filesystem::path(table.path) / record_name;
  std::error_code unknown;
  if (!table.lists_files() || !is_regular_file(path, unknown)) return {};
  std::ifstream record(path);
  if (!record) fail_at({.file = path.string()}, "cannot read which copies are predictions");
  std::set<std::string> hashes;
  for (std::string hash; record >> hash;) hashes.insert(hash);
  return indices_where(table.rows(), [&](Index row) {
    return hashes.contains(path_hash(table.text->cell(row, 0)));
  });
}

}  // namespace ulmus
