#include "core/files.hpp"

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
constexpr std::size_t max_file_name_bytes = 255;

// Opening such a name anew would lose its place in a file.
std::optional<int> output_descriptor(const fs::path& path) {
  return path == "-" ? os::standard_output : os::named_descriptor(path);
}

fs::perms allowed_for(Readers readers, std::optional<std::uint32_t> group = {}) {
  return readers == Readers::owner ? fs::perms::owner_all : allowed_access(group);
}

// Null if the file is not open.
ZipStream zip_stream(os::Descriptor file, const char* mode) {
  return {file ? gzdopen(file.release(), mode) : nullptr, gzclose};
}

// Another program holds `target`, so the whole `result` cannot replace it.
[[noreturn]] void fail_held(const fs::path& result, const fs::path& target, IfHeld if_held) {
  Phrase cause = phrase("it is open in another program, such as Excel");
  std::vector<Phrase> advice{phrase("close it and try again")};
  if (if_held == IfHeld::keep_beside) {
    try {
      const fs::path kept = rename_to_free_name(result, target).filename();
      cause.emplace_back(", so the result is kept as " + shown(kept.string()));
      advice = {phrase("use that file"), phrase("close this one and try again")};
    } catch (const Error&) {
      cause.emplace_back(", and no copy could be saved beside it");
    }
  }
  fail_at({.file = target.string()}, std::move(cause), advice);
}

}  // namespace

void fail_system(const fs::path& path, std::string_view action, int code) {
  fail_at({.file = path.string()}, "cannot {}: {}", action,
          code == EBUSY ? "it is open in another program" : std::generic_category().message(code));
}

fs::path link_target(const fs::path& path) {
  std::optional<fs::path> target = os::link_target(path);
  if (!target) fail_system(path, "write");
  return *std::move(target);
}

std::string numbered_name(const std::string& stem, const std::string& ending, int number) {
  const std::string rest = number == 1 ? ending : fmt::format(" ({}){}", number, ending);
  return std::string(first_bytes(stem, max_file_name_bytes - rest.size())) + rest;
}

// An empty file first claims the name, as not every file system can rename without replacing.
fs::path rename_to_free_name(const fs::path& from, const fs::path& wanted) {
  for (int number = 1;; ++number) {
    fs::path to = wanted.parent_path() /
                  numbered_name(wanted.stem().string(), wanted.extension().string(), number);
    const bool is_claimed = static_cast<bool>(os::open_file(to, os::Opening::create));
    if (is_claimed && os::replace_file(from, to)) return to;
    const int code = errno;
    std::error_code unknown;
    if (is_claimed) fs::remove(to, unknown);
    if (code != EEXIST) fail_system(to, "write", code);
  }
}

InputFile::InputFile(fs::path path)
    : path_(std::move(path)),
      stream_(zip_stream(path_ == "-" ? os::duplicate(os::standard_input)
                                      : os::open_file(path_, os::Opening::read),
                         "rb")) {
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
  if (output_descriptor(path)) return true;
  const std::optional<os::FileStatus> status = os::status_of(path);
  return status && !status->is_regular() && !status->is_folder();
}

bool is_terminal(const fs::path& path) {
  const std::optional<int> descriptor = output_descriptor(path);
  return descriptor ? os::is_terminal(*descriptor) : path == "/dev/tty";
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = link_target(path);
  std::error_code missing;
  if (fs::is_directory(target, missing)) fail_system(path, "write", EISDIR);
  if (!os::can_write(target.parent_path() / "")) fail_system(path, "write");
  if (!os::can_write(target) && errno != ENOENT) fail_system(path, "write");
}

OutputFile::OutputFile(fs::path path, Readers readers)
    : path_(std::move(path)), stream_(nullptr, gzclose) {
  if (is_stream(path_)) {
    const std::optional<int> named = output_descriptor(path_);
    file_ = named ? os::duplicate(*named) : os::open_file(path_, os::Opening::write);
  } else {
    check_writable(path_);
    file_ = os::open_file(temporary_.emplace(link_target(path_).parent_path()).path(),
                          os::Opening::create, os::anyone_reads_and_writes & allowed_for(readers));
  }
  if (!file_) fail_writing();
  if (const auto made = temporary_ ? os::status_of(file_.get()) : std::nullopt) {
    const fs::perms usual = os::status_of(path_).value_or(*made).permissions;
    os::set_permissions(file_, usual & allowed_for(readers, made->group));
  }
  // zlib's mode T leaves the bytes as they are.
  const bool zipped = temporary_ && path_.extension() == ".gz";
  stream_ = zip_stream(os::duplicate(file_.get()), zipped ? "wb" : "wbT");
}

void OutputFile::fail_writing() const {
  fail_system(path_ == "-" ? "standard output" : path_, "write");
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_writing();
}

void OutputFile::commit(IfHeld if_held) {
  if (gzclose(stream_.release()) != Z_OK) fail_writing();
  if (!temporary_) return;
  const fs::path target = link_target(path_);
  if (!os::flush_to_disk(file_)) fail_writing();
  file_ = os::Descriptor();
  if (!os::replace_file(temporary_->path(), target)) {
    if (errno == EBUSY) fail_held(temporary_->path(), target, if_held);
    fail_writing();
  }
  temporary_.reset();
  os::flush_folder(target.parent_path());
}

void write_file(const fs::path& path, std::string_view bytes, Readers readers, IfHeld if_held) {
  OutputFile file(path, readers);
  file.write(bytes);
  file.commit(if_held);
}

}  // namespace ulmus
