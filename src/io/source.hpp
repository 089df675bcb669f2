#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "io/table.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {

// A file that is open for reading, unzipped if it is gzip. Its first bytes show its format.
class Source {
 public:
  // Enough to hold any usual header, and a few lines.
  static constexpr std::size_t head_size = 1 << 16;

  // `part` names one of several arrays or worksheets in the file. `options` must outlive the
  // source.
  Source(std::string path, std::string part, const ReadOptions& options);
  static Source of_bytes(std::string bytes, const ReadOptions& options);

  const std::string& path() const { return path_; }
  const std::string& part() const { return part_; }
  // A folder has no bytes.
  bool is_folder() const { return is_folder_; }
  // Whether a library finds the same bytes under its path, unlike those of a pipe or of gzip.
  bool is_on_disk() const;
  const ReadOptions& options() const { return options_; }

  // The bytes read so far: at first `head_size`, or all if there are fewer. They last until
  // something is taken.
  std::string_view head() const { return bytes_; }
  bool head_is_all() const { return head_is_all_; }
  // The head in UTF-8.
  std::string head_text() const;
  // Doubles the head of a text. False if it is all already, or as long as a record may be.
  bool extend_head();

  // Appends the head, if it is still there, and `count` more bytes. False if the file ended first.
  bool take(std::size_t count, std::string& bytes);
  std::string take_bytes();
  // All of it in UTF-8. Refuses a line past the limit as soon as it shows.
  std::string take_text();

 private:
  explicit Source(const ReadOptions& options) : options_(options) {}

  std::string path_;
  std::string part_;
  const ReadOptions& options_;
  std::optional<InputFile> file_;
  std::string bytes_;
  bool head_is_all_ = true;
  bool is_folder_ = false;
};

// Throws if the text's last line is past the limit of a record.
void refuse_long_line(std::string_view text, Index lines_before = 0);

void refuse_zero_bytes(std::string_view text, const ReadOptions& options);

// What the start of a file's text, in UTF-8, shows of its dialect. Takes off a byte-order mark.
Dialect take_dialect(std::string& text, const ReadOptions& options);

}  // namespace ulmus
