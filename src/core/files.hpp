// Files in and out, whole or a piece at a time. The path "-" is standard input or output.
#pragma once

#include <cerrno>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/temporary_name.hpp"
#include "system/files.hpp"
#include "ulmus/export.hpp"

struct gzFile_s;

namespace ulmus {

// As in "PATH: cannot write: Permission denied".
[[noreturn]] void fail_system(const std::filesystem::path& path, std::string_view action,
                              int code = errno);

using ZipStream = std::unique_ptr<gzFile_s, int (*)(gzFile_s*)>;

// A file's bytes, unzipped if it is gzip.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  bool is_zipped() const;
  // Appends `count` bytes. False if the file ended first.
  bool read(std::size_t count, std::string& bytes);
  // Appends all that are left. `check` sees `bytes` as they grow, and may throw.
  void read_rest(std::string& bytes, const std::function<void(std::string_view)>& check = {});

 private:
  std::filesystem::path path_;
  ZipStream stream_;
};

std::string read_file(const std::filesystem::path& path);

// Where an output's symbolic links lead, so that they survive. It stops at an open descriptor's.
std::filesystem::path link_target(const std::filesystem::path& path);

// "name (2).ending" for a `number` of 2, and the name itself for 1.
std::string numbered_name(const std::string& stem, const std::string& ending, int number);

// Renames a file to the first numbered_name() of `wanted` that is free, and returns that.
std::filesystem::path rename_to_free_name(const std::filesystem::path& from,
                                          const std::filesystem::path& wanted);

// Whether an output is a device, a pipe or an open descriptor, which is written to and not
// replaced.
bool is_stream(const std::filesystem::path& path);

bool is_terminal(const std::filesystem::path& path);

// Who may open an output: as many as the umask, an earlier file and limit_output_access() let, or
// only its owner.
enum class Readers { usual, owner };

// What becomes of an output that cannot replace a file, as another program holds it open. The error
// names any file that has the result.
enum class IfHeld { keep_beside, discard };

// Writes a temporary file, flushes it and renames it, so that `path` is whole at every moment.
// A name that ends in .gz is zipped.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path, Readers readers = Readers::usual);

  void write(std::string_view bytes);
  // Until this, `path` stays as it was.
  void commit(IfHeld if_held = IfHeld::keep_beside);

 private:
  [[noreturn]] void fail_writing() const;

  std::filesystem::path path_;
  std::optional<TemporaryName> temporary_;  // A stream has none.
  os::Descriptor file_;
  ZipStream stream_;
};

ULMUS_API void write_file(const std::filesystem::path& path, std::string_view bytes,
                          Readers readers = Readers::usual, IfHeld if_held = IfHeld::keep_beside);

}  // namespace ulmus
