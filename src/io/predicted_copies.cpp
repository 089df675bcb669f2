#include "io/predicted_copies.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <string>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

constexpr const char* record_name = ".ulmus-predicted";

std::string path_hash(std::string_view path) {
  return fmt::format("{:016x}", stable_hash(composed(path)));
}

}  // namespace

bool record_predicted_copy(const std::filesystem::path& folder, const std::filesystem::path& copy) {
  // It is open to those who may read the copy.
  struct stat status {};
  if (stat((folder / copy).c_str(), &status) != 0) return false;
  const int record =
      open((folder / record_name).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
           status.st_mode & DEFFILEMODE);
  if (record < 0) return false;
  const std::string line = path_hash(copy.native()) + '\n';
  const bool is_written = write(record, line.data(), line.size()) == std::ssize(line);
  return close(record) == 0 && is_written;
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
