// The safetensors layout with a checksum: 8 bytes of header length, a JSON header, then tensors.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "ulmus/matrix.hpp"

namespace ulmus {

using Json = nlohmann::ordered_json;

[[noreturn]] void fail_damaged_model(std::string_view cause);

// A size or a position. Converting a huge fraction to one would be undefined.
Index stored_count(const Json& value);

// Refuses JSON that nests more deeply than any model does.
Json parse_shallow_json(std::string_view text);

// The file with the right digits in the checksum's place, if it is long enough to have one.
std::string with_checksum(std::string file);

class TensorWriter {
 public:
  void set(const std::string& key, const std::string& text) { metadata_[key] = text; }
  // What the names of the tensors that follow start with.
  void set_prefix(std::string prefix) { prefix_ = std::move(prefix); }
  template <class T>
  void add(const std::string& name, const Matrix<T>& matrix) {
    add_bytes(name, sizeof(T), {matrix.rows(), matrix.cols()}, std::as_bytes(matrix.flat()));
  }
  void add(const std::string& name, const std::vector<double>& values) {
    add_bytes(name, sizeof(double), {std::ssize(values)}, std::as_bytes(std::span(values)));
  }
  std::string bytes() const;

 private:
  void add_bytes(const std::string& name, std::size_t element_size, const std::vector<Index>& shape,
                 std::span<const std::byte> bytes);

  Json metadata_ = Json::object();
  Json tensors_ = Json::object();
  std::string data_;
  std::string prefix_;
};

// Throws Error, or Json::exception for a header of the wrong shape.
class TensorReader {
 public:
  // Verifies the checksum. `bytes` must outlive the reader.
  explicit TensorReader(std::string_view bytes);

  std::string text(const std::string& key) const { return header_.at("__metadata__").at(key); }
  bool has(const std::string& name) const { return header_.contains(prefix_ + name); }
  // The tensors whose names start with `prefix`, under the rest of their names.
  TensorReader within(std::string prefix) const;
  // Finite values in `rows` rows.
  template <class T>
  Matrix<T> matrix(const std::string& name, Index rows) const;
  Matrix<double> shaped(const std::string& name, Index rows, Index cols) const;
  std::vector<double> vector(const std::string& name, Index size) const;

 private:
  Json header_;
  std::string_view data_;
  std::string prefix_;
};

}  // namespace ulmus
