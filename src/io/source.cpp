#include "io/source.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/recoding.hpp"

namespace ulmus {

Source::Source(std::string path, std::string part, const ReadOptions& options)
    : path_(std::move(path)), part_(std::move(part)), options_(options) {
  refuse(options.decimal && options.decimal != '.' && options.decimal != ',',
         "{} must be a point or a comma", option("decimal"));
  refuse(options.index_base && options.index_base != 0 && options.index_base != 1,
         "{} must be 0 or 1", option("index_base"));
  std::error_code unknown;
  is_folder_ = path_ != "-" && std::filesystem::is_directory(path_, unknown);
  if (!is_folder_) head_is_all_ = !file_.emplace(path_).read(head_size, bytes_);
}

Source Source::of_bytes(std::string bytes, const ReadOptions& options) {
  Source source(options);
  source.bytes_ = std::move(bytes);
  return source;
}

bool Source::is_on_disk() const {
  std::error_code unknown;
  return is_folder_ || (file_ && !file_->is_zipped() && path_ != "-" &&
                        std::filesystem::is_regular_file(path_, unknown));
}

std::string Source::head_text() const {
  return Recoder(options_.encoding, "UTF-8").convert(std::string(head()), head_is_all_);
}

bool Source::extend_head() {
  if (head_is_all_ || std::ssize(bytes_) >= max_record_bytes) return false;
  head_is_all_ = !file_->read(bytes_.size(), bytes_);
  refuse_long_line(bytes_);
  return true;
}

bool Source::take(std::size_t count, std::string& bytes) {
  bytes += std::exchange(bytes_, {});
  return file_ && file_->read(count, bytes);
}

std::string Source::take_bytes() {
  if (file_) file_->read_rest(bytes_);
  return std::exchange(bytes_, {});
}

std::string Source::take_text() {
  // A small .gz can hold an endless line.
  if (file_) file_->read_rest(bytes_, [](std::string_view bytes) { refuse_long_line(bytes); });
  return recode(std::exchange(bytes_, {}), options_.encoding, "UTF-8");
}

void refuse_long_line(std::string_view text, Index lines_before) {
  if (std::ssize(text) < max_record_bytes) return;
  const std::string_view tail = text.substr(text.size() - max_record_bytes);
  if (std::ranges::any_of(tail, [](char c) { return c == '\n' || c == '\r'; })) return;
  fail_at({.line = lines_before + std::ranges::count(text, '\n') + 1},
          "the record is longer than 64 MiB");
}

void refuse_zero_bytes(std::string_view text, const ReadOptions& options) {
  if (text.find('\0') == std::string_view::npos) return;
  const bool is_wide = folded(options.encoding).find("16") != std::string::npos;
  fail(phrase("it holds zero bytes, so it is not {} text", printable(options.encoding)),
       {is_wide ? phrase("name another encoding with {}", option("encoding"))
                : phrase("if it is UTF-16, use {}", option("encoding", "UTF-16LE"))});
}

Dialect take_dialect(std::string& text, const ReadOptions& options) {
  refuse_zero_bytes(text, options);
  Dialect dialect;
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  dialect.encoding = options.encoding;
  dialect.verbatim = options.verbatim;
  dialect.byte_order_mark = text.starts_with(mark);
  if (dialect.byte_order_mark) text.erase(0, mark.size());
  const std::size_t line_end = text.find('\n');
  dialect.crlf = line_end != std::string::npos && line_end > 0 && text[line_end - 1] == '\r';
  return dialect;
}

}  // namespace ulmus
