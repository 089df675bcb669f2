#include "model/safetensors.hpp"

#include <zlib.h>

#include <cstring>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

// The checksum's eight digits follow this, so they are at a fixed place in every file.
constexpr std::string_view opening = R"({"__metadata__":{"crc32":")";
constexpr std::size_t length_size = sizeof(std::uint64_t);
constexpr std::size_t digits_start = length_size + opening.size();
constexpr std::size_t n_digits = 8;

// Of every byte but the digits themselves.
std::string checksum(std::string_view bytes) {
  uLong crc = 0;
  for (const auto part : {bytes.substr(0, digits_start), bytes.substr(digits_start + n_digits)}) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return fmt::format("{:08x}", crc);
}

const char* type_name(std::size_t element_size) { return element_size == 4 ? "F32" : "F64"; }

}  // namespace

void fail_damaged_model(std::string_view cause) { fail("the model is damaged: {}", cause); }

Index stored_count(const Json& value) {
  if (!value.is_number_integer() || value.get<Index>() < 0)
    fail_damaged_model("one of its sizes is no count");
  return value.get<Index>();
}

// Parsing needs no stack, but copying and printing recurse.
Json parse_shallow_json(std::string_view text) {
  constexpr int deepest = 16;
  int depth = 0;
  bool in_string = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (text[k] == '\\') {
      ++k;
    } else if (text[k] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += text[k] == '[' || text[k] == '{' ? 1 : 0;
      depth -= text[k] == ']' || text[k] == '}' ? 1 : 0;
      if (depth > deepest) fail_damaged_model("its JSON is nested too deeply");
    }
  }
  return Json::parse(text);
}

std::string with_checksum(std::string file) {
  if (file.size() >= digits_start + n_digits) file.replace(digits_start, n_digits, checksum(file));
  return file;
}

void TensorWriter::add_bytes(const std::string& name, std::size_t element_size,
                             const std::vector<Index>& shape, std::span<const std::byte> bytes) {
  tensors_[prefix_ + name] = {{"dtype", type_name(element_size)},
                              {"shape", shape},
                              {"data_offsets", {data_.size(), data_.size() + bytes.size()}}};
  data_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::string TensorWriter::bytes() const {
  Json header;
  header["__metadata__"]["crc32"] = std::string(n_digits, '0');
  header["__metadata__"].update(metadata_);
  header.update(tensors_);
  std::string text = header.dump();
  text.append(7 - (text.size() + 7) % 8, ' ');
  const std::uint64_t length = text.size();
  std::string file(reinterpret_cast<const char*>(&length), length_size);
  file.append(text).append(data_);
  return with_checksum(std::move(file));
}

TensorReader::TensorReader(std::string_view bytes) {
  if (bytes.size() < digits_start + n_digits || !bytes.substr(length_size).starts_with(opening)) {
    fail("this is not an Ulmus model, or its start is damaged");
  }
  if (bytes.substr(digits_start, n_digits) != checksum(bytes)) {
    fail_damaged_model("its checksum does not match, so it was cut short or changed");
  }
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_size);
  if (length > bytes.size() - length_size) fail_damaged_model("its header is longer than the file");
  header_ = parse_shallow_json(bytes.substr(length_size, length));
  data_ = bytes.substr(length_size + length);
}

TensorReader TensorReader::within(std::string prefix) const {
  TensorReader part = *this;
  part.prefix_ = std::move(prefix);
  return part;
}

template <class T>
Matrix<T> TensorReader::matrix(const std::string& name, Index rows) const {
  const Json& entry = header_.at(prefix_ + name);
  const auto begin = static_cast<std::size_t>(stored_count(entry.at("data_offsets").at(0)));
  const auto end = static_cast<std::size_t>(stored_count(entry.at("data_offsets").at(1)));
  std::vector<Index> shape;
  for (const Json& side : entry.at("shape")) shape.push_back(stored_count(side));
  const Index cols = shape.size() == 2 ? shape[1] : 1;
  const bool fits = begin < end && end <= data_.size() && !shape.empty() && shape[0] == rows &&
                    rows > 0 && entry.at("dtype") == type_name(sizeof(T)) &&
                    static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T) ==
                        static_cast<double>(end - begin);
  if (!fits) fail_damaged_model("the tensor " + name + " has the wrong size");
  Matrix<T> values(rows, cols);
  std::memcpy(values.data(), data_.data() + begin, end - begin);
  if (!all_finite(values.flat())) fail_damaged_model("the tensor " + name + " is not finite");
  return values;
}

template Matrix<float> TensorReader::matrix(const std::string&, Index) const;
template Matrix<double> TensorReader::matrix(const std::string&, Index) const;

Matrix<double> TensorReader::shaped(const std::string& name, Index rows, Index cols) const {
  Matrix<double> values = matrix<double>(name, rows);
  if (values.cols() != cols) fail_damaged_model("the tensor " + name + " has the wrong size");
  return values;
}

std::vector<double> TensorReader::vector(const std::string& name, Index size) const {
  const Matrix<double> values = shaped(name, size, 1);
  return {values.flat().begin(), values.flat().end()};
}

}  // namespace ulmus
