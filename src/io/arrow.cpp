#include "io/arrow.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {

// Arrow's specification fixes the layout of these three.
struct ArrowSchema {
  const char *format, *name, *metadata;
  std::int64_t flags, n_children;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

namespace {

// One row of an array. Its buffers need not be aligned.
class Slot {
 public:
  Slot(const ArrowArray& array, Index row) : array_(array), position_(array.offset + row) {}

  bool is_null() const { return array_.buffers[0] != nullptr && !bit(0); }
  Slot in_dictionary(Index row) const { return {*array_.dictionary, row}; }

  template <class T>
  T value() const {
    if constexpr (std::is_same_v<T, bool>) return bit(1);
    return element<T>(position_);
  }

  std::optional<std::string_view> text(std::string_view format) const {
    if (is_null()) return std::nullopt;
    if (format == "u") return between_offsets<std::int32_t>();
    if (format == "U") return between_offsets<std::int64_t>();
    // A view is four int32: the length, and then up to 12 bytes, or a prefix, a buffer and a start.
    const auto part = [this](Index k) { return element<std::int32_t>(4 * position_ + k); };
    return std::string_view(
        part(0) <= 12 ? buffer(1) + 16 * position_ + 4 : buffer(2 + part(2)) + part(3), part(0));
  }

 private:
  const char* buffer(Index k) const { return static_cast<const char*>(array_.buffers[k]); }
  bool bit(Index k) const { return (buffer(k)[position_ / 8] >> (position_ % 8) & 1) != 0; }

  template <class T>
  T element(Index position) const {
    T result;
    std::memcpy(&result, buffer(1) + position * sizeof(T), sizeof(T));
    return result;
  }

  template <class Offset>
  std::string_view between_offsets() const {
    return {buffer(2) + element<Offset>(position_), buffer(2) + element<Offset>(position_ + 1)};
  }

  const ArrowArray& array_;
  Index position_;
};

// What a stream has handed over, and its consumer must release.
struct Chunks {
  Chunks() = default;
  Chunks(const Chunks&) = delete;
  Chunks& operator=(const Chunks&) = delete;
  ~Chunks() {
    if (schema.release != nullptr) schema.release(&schema);
    for (ArrowArray& array : arrays) array.release(&array);
  }

  Slot slot(Index row) const {
    const Index k = std::ranges::upper_bound(starts, row) - starts.begin() - 1;
    return {arrays[k], row - starts[k]};
  }

  ArrowSchema schema{};
  std::vector<ArrowArray> arrays;
  std::vector<Index> starts{0};
};

template <class T>
void view_numbers(const Chunks& chunks, TypedColumn& column) {
  column.number = [&chunks](Index row) {
    const Slot slot = chunks.slot(row);
    return slot.is_null() ? not_a_number : static_cast<double>(slot.value<T>());
  };
  column.spelling = [&chunks](Index row) -> std::string {
    const Slot slot = chunks.slot(row);
    if (slot.is_null()) return "";
    if constexpr (std::is_same_v<T, bool>) return slot.value<T>() ? "True" : "False";
    return std::isnan(slot.value<T>()) ? "nan" : fmt::format("{}", slot.value<T>());
  };
}

}  // namespace

std::optional<TypedColumn> arrow_column(std::string name, ArrowArrayStream& stream) {
  static const std::map<std::string_view, void (*)(const Chunks&, TypedColumn&)> number_formats{
      {"c", view_numbers<std::int8_t>},  {"C", view_numbers<std::uint8_t>},
      {"s", view_numbers<std::int16_t>}, {"S", view_numbers<std::uint16_t>},
      {"i", view_numbers<std::int32_t>}, {"I", view_numbers<std::uint32_t>},
      {"l", view_numbers<std::int64_t>}, {"L", view_numbers<std::uint64_t>},
      {"f", view_numbers<float>},        {"g", view_numbers<double>},
      {"b", view_numbers<bool>}};
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* const cause = stream.get_last_error(&stream);
    fail_at({.column_name = name}, "it cannot be read: {}",
            cause != nullptr ? cause : std::strerror(status));
  };
  const auto chunks = std::make_shared<Chunks>();
  check(stream.get_schema(&stream, &chunks->schema));
  // With a dictionary, the column's format is that of its indices.
  const ArrowSchema* const dictionary = chunks->schema.dictionary;
  const std::string_view format = (dictionary != nullptr ? *dictionary : chunks->schema).format;
  const bool is_text = format == "u" || format == "U" || format == "vu";
  if (!is_text && (dictionary != nullptr || !number_formats.contains(format))) return std::nullopt;
  // An array that comes released ends the stream.
  for (ArrowArray array{}; check(stream.get_next(&stream, &array)), array.release != nullptr;) {
    chunks->arrays.push_back(array);
    chunks->starts.push_back(chunks->starts.back() + array.length);
  }

  TypedColumn column{{std::move(name), CellType::number}, chunks->starts.back()};
  column.storage = chunks;
  if (!is_text || dictionary != nullptr) number_formats.at(chunks->schema.format)(*chunks, column);
  if (!is_text) return column;
  column.field.type = dictionary != nullptr ? CellType::category : CellType::text;
  const auto index = std::exchange(column.number, nullptr);
  column.texts.resize(column.n_rows);
  for (Index row = 0; row < column.n_rows; ++row) {
    const Slot slot = chunks->slot(row);
    if (slot.is_null()) continue;
    column.texts[row] = (index ? slot.in_dictionary(std::llround(index(row))) : slot).text(format);
  }
  return column;
}

}  // namespace ulmus
