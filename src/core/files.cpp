#include "core/files.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

#include "core/execution.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

using Stream = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

[[noreturn]] void fail_system(const fs::path& path, std::string_view action, int code = errno) {
  fail<FileError>("{}: cannot {}: {}", path.string(), action,
                  std::generic_category().message(code));
}

// Writes through a copy of `descriptor`; zlib's mode T leaves the bytes as they are.
bool write_all(int descriptor, std::string_view bytes, bool zipped) {
  Stream stream(gzdopen(dup(descriptor), zipped ? "wb" : "wbT"), gzclose);
  return stream && gzfwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size() &&
         gzclose(stream.release()) == Z_OK;
}

// Devices and pipes cannot be replaced, only written to.
bool is_stream(const fs::path& path) {
  std::error_code missing;
  return path == "-" || fs::is_other(path, missing);
}

void write_stream(const fs::path& path, std::string_view bytes) {
  const int descriptor = path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY);
  const bool written = descriptor >= 0 && write_all(descriptor, bytes, false);
  const int code = errno;
  close(descriptor);
  if (!written) fail_system(path == "-" ? "standard output" : path, "write", code);
}

// Where a symbolic link leads, so that the link survives.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail_system(path, "write", error.value());
  return target;
}

}  // namespace

std::string read_file(const fs::path& path, const std::function<void(std::string_view)>& check) {
  const Stream stream(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"),
                      gzclose);
  if (!stream) fail_system(path, "open");
  std::string bytes;
  std::error_code unknown_size;
  if (const auto size = fs::file_size(path, unknown_size); !unknown_size) {
    require_memory({}, static_cast<double>(size), "reading it", "split the file");
    bytes.reserve(size + block_bytes);
  }
  for (std::size_t got = block_bytes; got == block_bytes;) {
    const std::size_t size = bytes.size();
    require_memory({}, 3.0 * static_cast<double>(size), "reading it", "split the file");
    bytes.resize(size + block_bytes);
    got = gzfread(&bytes[size], 1, block_bytes, stream.get());
    bytes.resize(size + got);
    if (check) check(bytes);
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) fail_system(path, "read");
  if (status != Z_OK) fail("the gzip data is damaged or cut short");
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

void write_file(const fs::path& path, std::string_view bytes) {
  if (is_stream(path)) {
    write_stream(path, bytes);
    return;
  }
  check_writable(path);
  const fs::path target = resolved(path);
  const fs::path temporary = target.parent_path() / fmt::format(".ulmus-{}.tmp", gettid());
  unlink(temporary.c_str());  // A killed process with our number may have left it.
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_system(path, "write");
  struct stat earlier {};
  if (stat(target.c_str(), &earlier) == 0) fchmod(descriptor, earlier.st_mode);
  const bool written = write_all(descriptor, bytes, path.extension() == ".gz") &&
                       fsync(descriptor) == 0 && rename(temporary.c_str(), target.c_str()) == 0;
  const int code = errno;
  close(descriptor);
  if (!written) {
    unlink(temporary.c_str());
    fail_system(path, "write", code);
  }
}

std::string recode(std::string_view text, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail<OptionError>("--encoding {} is not one that `iconv -l` lists",
                      shown(from == "UTF-8" ? to : from));
  }
  const std::unique_ptr<void, decltype(&iconv_close)> owner(converter, iconv_close);
  std::string result;
  result.reserve(text.size() + block_bytes);
  char* input = const_cast<char*>(text.data());  // iconv does not write to it.
  std::size_t input_left = text.size();
  while (input_left > 0) {
    const std::size_t size = result.size();
    std::size_t room = std::min(block_bytes, 4 * input_left + 16);
    result.resize(size + room);
    char* output = &result[size];
    const bool stopped = iconv(converter, &input, &input_left, &output, &room) == SIZE_MAX;
    const bool bad_input = stopped && errno != E2BIG;
    result.resize(result.size() - room);
    if (bad_input) {
      fail(
          "line {}: the text is not {}; name its encoding with --encoding, such as windows-1252 "
          "or UTF-16",
          std::ranges::count(result, '\n') + 1, to == "UTF-8" ? from : to);
    }
  }
  return result;
}

}  // namespace ulmus
