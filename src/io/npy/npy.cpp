#include "io/npy/npy.hpp"

#include <bit>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/recoding.hpp"

namespace ulmus {
namespace {

static_assert(std::endian::native == std::endian::little);

[[noreturn]] void fail_header() { fail("the .npy header is damaged or cut short"); }

// What follows a key of the header's Python dictionary, from `open` to `close`.
std::string_view entry(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t at = header.find(key);
  if (at == std::string_view::npos) fail_header();
  const std::size_t first = header.find(open, at + key.size());
  const std::size_t end = first == std::string_view::npos ? first : header.find(close, first + 1);
  if (end == std::string_view::npos) fail_header();
  return trimmed(header.substr(first + 1, end - first - 1));
}

std::vector<Index> parse_shape(std::string_view header) {
  std::vector<Index> shape;
  for (const std::string_view part : split(entry(header, "'shape'", '(', ')'), ',')) {
    if (trimmed(part).empty()) continue;
    const std::optional<Index> side = parse_index(trimmed(part));
    if (!side || shape.size() == 32) fail_header();
    shape.push_back(*side);
  }
  return shape;
}

Array text_array(std::string_view bytes, ElementType type, std::vector<Index> shape) {
  const Index count = element_count(shape);
  const Index width = std::ssize(bytes) / count;
  const Index unit = type.kind == 'U' ? 4 : 1;
  if (width == 0 || width * count != std::ssize(bytes) || width / unit != type.size) fail_header();
  const char* wide = type.swapped ? "UTF-32BE" : "UTF-32LE";
  std::vector<std::string> texts;
  for (Index k = 0; k < count; ++k) {
    const std::string text =
        recode(std::string(bytes.substr(k * width, width)), unit == 4 ? wide : "UTF-8", "UTF-8");
    texts.push_back(text.substr(0, text.find('\0')));
  }
  return {std::move(shape), std::move(texts)};
}

std::string with_header(std::string_view type, const std::vector<Index>& shape,
                        std::span<const std::byte> data) {
  std::string sides;
  for (const Index side : shape) sides += fmt::format("{},", side);
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, sides);
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
  std::string bytes(npy_magic);
  bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return bytes.append(header).append(reinterpret_cast<const char*>(data.data()), data.size());
}

}  // namespace

NpyHeader parse_npy_header(std::string_view bytes) {
  if (bytes.size() < 12) fail_header();
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;)
    length = length * 256 + static_cast<unsigned char>(bytes[i]);
  if (length > bytes.size() - start) fail_header();
  const std::string_view header = bytes.substr(start, length);

  if (entry(header, "'descr'", ':', '\'').starts_with('[')) {
    fail("the array has named fields; save it as CSV, or as a plain array of numbers");
  }
  const std::string_view name = entry(header, "'descr'", '\'', '\'');
  if (name.size() < 2) fail_header();
  if (name[1] == 'O')
    fail("the array holds Python objects; save it with astype(float) or astype(str)");
  const ElementType type{name[1], parse_index(name.substr(2)).value_or(0), name[0] == '>'};
  const bool column_major = entry(header, "'fortran_order'", ':', 'e').starts_with('T');
  return {type, parse_shape(header), column_major, start + length};
}

Array parse_npy(std::string_view bytes) {
  const auto [type, shape, column_major, size] = parse_npy_header(bytes);
  const std::string_view data = bytes.substr(size);
  if (type.kind != 'U' && type.kind != 'S') return dense_array(data, type, shape, column_major);
  if (column_major) fail("the text array is in Fortran order; save numpy.ascontiguousarray of it");
  return text_array(data, type, shape);
}

std::string npy_bytes(const std::vector<Index>& shape, std::span<const double> values) {
  return with_header("<f8", shape, std::as_bytes(values));
}

std::string npy_bytes(const std::vector<Index>& shape, std::span<const std::int64_t> values) {
  return with_header("<i8", shape, std::as_bytes(values));
}

std::string npy_bytes(const std::vector<Index>& shape, std::span<const std::string> values) {
  std::size_t longest = 1;  // In bytes, which are never fewer than characters.
  for (const std::string& text : values) longest = std::max(longest, text.size());
  std::string data;
  for (const std::string& text : values) {
    const std::string wide = recode(text, "UTF-8", "UTF-32LE");
    data.append(wide).append(4 * longest - wide.size(), '\0');
  }
  return with_header(fmt::format("<U{}", longest), shape, std::as_bytes(std::span(data)));
}

}  // namespace ulmus
