#include "core/file_lock.hpp"

#include <cerrno>
#include <utility>

#include "core/files.hpp"

namespace ulmus {

FileLock::FileLock(const std::filesystem::path& path) : hidden_(link_target(path)) {
  hidden_.replace_filename("." + hidden_.filename().string() + ".lock");
  lock_ = os::lock_file(hidden_);
  if (!lock_ && errno != EWOULDBLOCK) fail_system(path, "lock");
}

FileLock::~FileLock() {
  if (is_held()) os::unlock_file(hidden_, std::move(lock_));
}

}  // namespace ulmus
