// Files, where the standard library falls short. A call that fails leaves its cause in errno.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ulmus/export.hpp"

namespace ulmus::os {

using std::filesystem::path;
using std::filesystem::perms;

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

inline constexpr perms anyone_reads_and_writes{0666};

struct FileStatus {
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  std::filesystem::file_type type{};
  // On Windows a file is its owner's alone if it does not inherit its folder's access, and is
  // otherwise taken for everyone's.
  perms permissions{};
  std::uint32_t group = 0;

  bool is_regular() const { return type == std::filesystem::file_type::regular; }
  bool is_folder() const { return type == std::filesystem::file_type::directory; }
};

// It follows links. /dev/stdin, /dev/stdout and /dev/stderr are understood on every system.
ULMUS_API std::optional<FileStatus> status_of(const path& name);
ULMUS_API std::optional<FileStatus> status_of(int descriptor);

inline bool is_same_file(const std::optional<FileStatus>& a, const std::optional<FileStatus>& b) {
  return a && b && a->device == b->device && a->number == b->number;
}

// Absolute, and without "." or "..". Unlike the standard library, it keeps \\server\share whole.
ULMUS_API path normal_path(const path& name);

// The one spelling of a file that need not exist yet: absolute, with its links followed.
ULMUS_API path real_path(const path& name);

// The same, but it stops at an open descriptor's link, and the folder must exist.
std::optional<path> link_target(const path& name);

// Whether `name` is `folder` or lies below it, where both are a real_path().
inline bool is_spelled_within(const path& name, const path& folder) {
  return (name / "").string().starts_with((folder / "").string());
}

// The same for any two paths, wherever links lead. Neither need exist.
inline bool is_within(const path& name, const path& folder) {
  return is_spelled_within(real_path(name), real_path(folder));
}

// The descriptor that a name such as /dev/stdout stands for.
std::optional<int> named_descriptor(const path& name);

// A symbolic link, or a junction.
bool is_link(const path& name);

// The server that Windows would log in to, to look for this file. Empty if there is none.
std::string server_of(const path& name);

ULMUS_API bool is_terminal(int descriptor);

// An open file, in binary mode, that no child process inherits. zlib can take it over.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

enum class Opening {
  read,
  write,   // To a device or a pipe.
  create,  // Fails with EEXIST if the name is taken, even by a link that leads nowhere.
  append,  // Creates the file if need be, and follows no link.
};

// `permissions`, less the umask, are those of a new file.
Descriptor open_file(const path& name, Opening opening,
                     perms permissions = anyone_reads_and_writes);
Descriptor duplicate(int descriptor);

bool write_all(const Descriptor& file, std::string_view bytes);
bool flush_to_disk(const Descriptor& file);
// For a file that was just created. Not every file system can.
void set_permissions(const Descriptor& file, perms permissions);

bool can_read(const path& name);
// Of a file, or of a folder whose name ends in a separator.
bool can_write(const path& name);
bool make_folder(const path& name, perms permissions);

// Renames a file in one step, over any other. It fails with EBUSY if another program holds that
// one open, which only Windows minds.
bool replace_file(const path& from, const path& to);
// Makes a rename outlast a power cut, if the file system can.
void flush_folder(const path& folder);

// Creates and locks a file, until unlock_file() or the end of the process. It fails with
// EWOULDBLOCK if another holds it.
Descriptor lock_file(const path& name);
// Removes the file too.
void unlock_file(const path& name, Descriptor lock);

}  // namespace ulmus::os
