#pragma once

#include <filesystem>

namespace ulmus {

// A random name for a temporary file. Whatever has that name is removed with this object, or when
// a signal such as SIGINT stops the process. A signal that the program handles is left to it.
class TemporaryName {
 public:
  explicit TemporaryName(const std::filesystem::path& folder);
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ulmus
