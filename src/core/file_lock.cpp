#include "core/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/files.hpp"
#include "core/messages.hpp"

namespace ulmus {

FileLock::FileLock(const std::filesystem::path& path) : hidden_(link_target(path)) {
  hidden_.replace_filename("." + hidden_.filename().string() + ".lock");
  while (descriptor_ < 0) {
    const int opened = open(hidden_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    const int error = opened < 0 || flock(opened, LOCK_EX | LOCK_NB) != 0 ? errno : 0;
    // The last holder may have removed it since it was opened.
    struct stat status {};
    if (error == 0 && fstat(opened, &status) == 0 && status.st_nlink > 0) {
      descriptor_ = opened;
    } else if (opened >= 0) {
      close(opened);
    }
    if (error == EWOULDBLOCK) return;
    if (error != 0)
      fail_at({.file = path.string()}, "cannot lock: {}", std::generic_category().message(error));
  }
}

FileLock::~FileLock() {
  if (!is_held()) return;
  unlink(hidden_.c_str());
  close(descriptor_);
}

}  // namespace ulmus
