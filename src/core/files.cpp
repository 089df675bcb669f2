#include "core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "core/execution.hpp"
#include "core/file_access.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

[[noreturn]] void fail_system(const fs::path& path, std::string_view action, int code = errno) {
  fail_at({.file = path.string()}, "cannot {}: {}", action, std::generic_category().message(code));
}

// The descriptor that a name such as /dev/stdout stands for. Opening it anew would lose its place
// in a file.
std::optional<int> named_descriptor(const fs::path& path) {
  if (path == "-") return STDOUT_FILENO;
  const fs::path target = link_target(path);
  std::error_code missing;
  if (!fs::equivalent(target.parent_path(), "/proc/self/fd", missing)) return std::nullopt;
  return static_cast<int>(parse_index(target.filename().string()).value_or(-1));
}

// A rename outlasts a power cut only once its folder is flushed. Not every file system can.
void flush_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

mode_t allowed_for(Readers readers, std::optional<gid_t> group = {}) {
  return readers == Readers::owner ? S_IRWXU : allowed_access(group);
}

}  // namespace

fs::path link_target(const fs::path& path) {
  constexpr int max_links = 40;
  std::error_code error;
  const fs::path descriptors = fs::canonical("/proc/self/fd", error);
  fs::path target = fs::absolute(path, error);
  for (int k = 0; k < max_links; ++k) {
    const fs::path folder = fs::canonical(target.parent_path(), error);
    if (error) fail_system(path, "write", error.value());
    target = folder / target.filename();
    if (folder == descriptors || !fs::is_symlink(target, error)) return target;
    target = folder / fs::read_symlink(target, error);
  }
  fail_system(path, "write", ELOOP);
}

InputFile::InputFile(fs::path path)
    : path_(std::move(path)),
      stream_(path_ == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path_.c_str(), "rb"),
              gzclose) {
  if (!stream_) fail_system(path_, "open");
}

bool InputFile::is_zipped() const { return gzdirect(stream_.get()) == 0; }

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

bool is_stream(const fs::path& path) {
  std::error_code missing;
  return named_descriptor(path) || fs::is_other(path, missing);
}

bool is_terminal(const fs::path& path) {
  const std::optional<int> descriptor = named_descriptor(path);
  return descriptor ? isatty(*descriptor) == 1 : path == "/dev/tty";
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = link_target(path);
  std::error_code missing;
  if (fs::is_directory(target, missing)) fail_system(path, "write", EISDIR);
  if (access((target.parent_path() / "").c_str(), W_OK) != 0) fail_system(path, "write");
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail_system(path, "write");
}

OutputFile::OutputFile(fs::path path, Readers readers)
    : path_(std::move(path)), stream_(nullptr, gzclose) {
  if (is_stream(path_)) {
    const std::optional<int> named = named_descriptor(path_);
    descriptor_ = named ? dup(*named) : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    check_writable(path_);
    const char* name = temporary_.emplace(link_target(path_).parent_path()).c_str();
    descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666 & allowed_for(readers));
  }
  if (descriptor_ < 0) fail_writing();
  if (struct stat made{}; temporary_ && fstat(descriptor_, &made) == 0) {
    struct stat earlier {};
    const mode_t mode = (stat(path_.c_str(), &earlier) == 0 ? earlier : made).st_mode;
    fchmod(descriptor_, mode & allowed_for(readers, made.st_gid));
  }
  // zlib's mode T leaves the bytes as they are.
  const bool zipped = temporary_ && path_.extension() == ".gz";
  stream_.reset(gzdopen(dup(descriptor_), zipped ? "wb" : "wbT"));
}

OutputFile::~OutputFile() {
  stream_.reset();
  close(descriptor_);
}

void OutputFile::fail_writing() const {
  fail_system(path_ == "-" ? "standard output" : path_, "write");
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_writing();
}

void OutputFile::commit() {
  if (gzclose(stream_.release()) != Z_OK) fail_writing();
  if (!temporary_) return;
  const fs::path target = link_target(path_);
  if (fsync(descriptor_) != 0 || rename(temporary_->c_str(), target.c_str()) != 0) fail_writing();
  temporary_.reset();
  flush_folder(target.parent_path());
}

void write_file(const fs::path& path, std::string_view bytes, Readers readers) {
  OutputFile file(path, readers);
  file.write(bytes);
  file.commit();
}

}  // namespace ulmus
