#include "system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>

namespace ulmus::os {
namespace {

namespace fs = std::filesystem;

constexpr int max_links = 40;

#ifdef __APPLE__
constexpr const char* descriptor_folder = "/dev/fd";
#else
constexpr const char* descriptor_folder = "/proc/self/fd";
#endif

fs::file_type type_of(mode_t mode) {
  if (S_ISREG(mode)) return fs::file_type::regular;
  if (S_ISDIR(mode)) return fs::file_type::directory;
  return S_ISCHR(mode) ? fs::file_type::character : fs::file_type::unknown;
}

FileStatus described(const struct stat& status) {
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino, type_of(status.st_mode),
          static_cast<perms>(status.st_mode) & perms::all, status.st_gid};
}

int flags_for(Opening opening) {
  if (opening == Opening::read) return O_RDONLY;
  if (opening == Opening::write) return O_WRONLY;
  return O_WRONLY | O_CREAT | (opening == Opening::create ? O_EXCL : O_APPEND | O_NOFOLLOW);
}

}  // namespace

std::optional<FileStatus> status_of(const path& name) {
  struct stat status {};
  return stat(name.c_str(), &status) == 0 ? std::optional(described(status)) : std::nullopt;
}

std::optional<FileStatus> status_of(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? std::optional(described(status)) : std::nullopt;
}

path normal_path(const path& name) {
  std::error_code empty;
  return absolute(name, empty).lexically_normal();
}

path real_path(const path& name) {
  std::error_code error;
  path target = name;
  for (int k = 0; k < max_links && is_symlink(target, error); ++k)
    target = target.parent_path() / read_symlink(target, error);
  return weakly_canonical(absolute(target, error), error);
}

std::optional<path> link_target(const path& name) {
  std::error_code error;
  const path descriptors = fs::canonical(descriptor_folder, error);
  path target = absolute(name, error);
  for (int k = 0; k < max_links; ++k) {
    const path folder = canonical(target.parent_path(), error);
    if (error) {
      errno = error.value();
      return std::nullopt;
    }
    target = folder / target.filename();
    if (folder == descriptors || !is_symlink(target, error)) return target;
    target = folder / read_symlink(target, error);
  }
  errno = ELOOP;
  return std::nullopt;
}

std::optional<int> named_descriptor(const path& name) {
  const std::optional<path> target = link_target(name);
  std::error_code missing;
  if (!target || !equivalent(target->parent_path(), descriptor_folder, missing))
    return std::nullopt;
  const std::string digits = target->filename();
  int descriptor = -1;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, descriptor).ptr == end ? descriptor : -1;
}

bool is_link(const path& name) {
  std::error_code missing;
  return is_symlink(name, missing);
}

std::string server_of(const path& /*name*/) { return {}; }

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

Descriptor::~Descriptor() {
  const int cause = errno;
  if (number_ >= 0) close(number_);
  errno = cause;
}

Descriptor open_file(const path& name, Opening opening, perms permissions) {
  return Descriptor(
      open(name.c_str(), flags_for(opening) | O_CLOEXEC, static_cast<mode_t>(permissions)));
}

Descriptor duplicate(int descriptor) { return Descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t n_written = write(file.get(), bytes.data(), bytes.size());
    if (n_written < 0 && errno != EINTR) return false;
    if (n_written > 0) bytes.remove_prefix(n_written);
  }
  return true;
}

bool flush_to_disk(const Descriptor& file) { return fsync(file.get()) == 0; }

void set_permissions(const Descriptor& file, perms permissions) {
  fchmod(file.get(), static_cast<mode_t>(permissions));
}

bool can_read(const path& name) { return access(name.c_str(), R_OK) == 0; }

bool can_write(const path& name) { return access(name.c_str(), W_OK) == 0; }

bool make_folder(const path& name, perms permissions) {
  return mkdir(name.c_str(), static_cast<mode_t>(permissions)) == 0;
}

bool replace_file(const path& from, const path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

void flush_folder(const path& folder) {
  if (const Descriptor opened = open_file(folder, Opening::read)) flush_to_disk(opened);
}

Descriptor lock_file(const path& name) {
  while (true) {
    Descriptor lock(open(name.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
    struct stat status {};
    if (!lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0 || fstat(lock.get(), &status) != 0)
      return Descriptor();
    // The last holder may have removed it since it was opened.
    if (status.st_nlink > 0) return lock;
  }
}

void unlock_file(const path& name, Descriptor /*lock*/) { unlink(name.c_str()); }

}  // namespace ulmus::os
