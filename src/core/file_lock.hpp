#pragma once

#include <filesystem>

#include "system/files.hpp"

namespace ulmus {

// Keeps other processes that take this lock from a file, by whatever name. The file itself may be
// replaced, so the lock is on a hidden one beside it. It ends with the process at the latest.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if another process has it.
  bool is_held() const { return static_cast<bool>(lock_); }

 private:
  std::filesystem::path hidden_;
  os::Descriptor lock_;
};

}  // namespace ulmus
