#include "core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/execution.hpp"
#include "core/messages.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

[[noreturn]] void fail_system(const fs::path& path, std::string_view action, int code = errno) {
  fail_at({.file = path.string()}, "cannot {}: {}", action, std::generic_category().message(code));
}

// Devices and pipes cannot be replaced, only written to.
bool is_stream(const fs::path& path) {
  std::error_code missing;
  return path == "-" || fs::is_other(path, missing);
}

// Where a symbolic link leads, so that the link survives.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail_system(path, "write", error.value());
  return target;
}

}  // namespace

InputFile::InputFile(fs::path path)
    : path_(std::move(path)),
      stream_(path_ == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path_.c_str(), "rb"),
              gzclose) {
  if (!stream_) fail_system(path_, "open");
}

bool InputFile::read(std::size_t count, std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + count);
  const std::size_t got = gzfread(&bytes[size], 1, count, stream_.get());
  bytes.resize(size + got);
  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (status == Z_ERRNO) fail_system(path_, "read");
  if (status != Z_OK && got < count) fail("the gzip data is damaged or cut short");
  return got == count;
}

void InputFile::read_rest(std::string& bytes, const std::function<void(std::string_view)>& check) {
  const auto require = [](double size) {
    require_memory({}, size, "reading it", {phrase("split the file")});
  };
  std::error_code unknown_size;
  if (const auto size = fs::file_size(path_, unknown_size); !unknown_size) {
    require(static_cast<double>(size));
    bytes.reserve(size + block_bytes);
    prefer_large_pages(bytes.data(), bytes.capacity());
  }
  for (bool more = true; more;) {
    require(3.0 * static_cast<double>(bytes.size()));
    more = read(block_bytes, bytes);
    if (check) check(bytes);
  }
}

std::string read_file(const fs::path& path) {
  std::string bytes;
  InputFile(path).read_rest(bytes);
  return bytes;
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = resolved(path);
  std::error_code missing;
  if (fs::is_directory(target, missing)) fail_system(path, "write", EISDIR);
  if (access((target.parent_path() / "").c_str(), W_OK) != 0) fail_system(path, "write");
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail_system(path, "write");
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), stream_(nullptr, gzclose) {
  if (is_stream(path_)) {
    descriptor_ = path_ == "-" ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY);
  } else {
    check_writable(path_);
    temporary_ = resolved(path_).parent_path() / fmt::format(".ulmus-{}.tmp", gettid());
    unlink(temporary_.c_str());  // A killed process with our number may have left it.
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail_writing();
  struct stat earlier {};
  if (!temporary_.empty() && stat(path_.c_str(), &earlier) == 0)
    fchmod(descriptor_, earlier.st_mode);
  // zlib's mode T leaves the bytes as they are.
  const bool zipped = !temporary_.empty() && path_.extension() == ".gz";
  stream_.reset(gzdopen(dup(descriptor_), zipped ? "wb" : "wbT"));
}

OutputFile::~OutputFile() {
  stream_.reset();
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail_writing() const {
  fail_system(path_ == "-" ? "standard output" : path_, "write");
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_writing();
}

void OutputFile::commit() {
  if (gzclose(stream_.release()) != Z_OK) fail_writing();
  if (temporary_.empty()) return;
  const fs::path target = resolved(path_);
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), target.c_str()) != 0) fail_writing();
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace ulmus
