// Each parser, driven as far as its result is used. Any outcome but a result or an Error is a bug.
#pragma once

#include <map>

#include "io/matrix_market.hpp"
#include "model/safetensors.hpp"
#include "table/npy.hpp"
#include "table/writer.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus::fuzz {

inline void label_and_write(const Targets& targets, Dataset& data) {
  data.labels = make_labels(targets, Task::classify, data.summary);
  const Matrix<double> certain(data.samples().rows(), 1, 1);
  results_text(data, {certain, {"a"}}, "out.csv");
}

inline void table(std::string_view bytes) {
  const ReadOptions options;
  std::string text = recode(std::string(bytes), options.encoding, "UTF-8");
  const Dialect dialect = take_dialect(text, options);
  Dataset data;
  label_and_write(read_table(text, dialect, {options, {}}, data), data);
}

inline void npy(std::string_view bytes) {
  if (!bytes.starts_with(npy_magic)) return;
  Dataset data;
  array_targets(parse_npy(bytes), {});
  label_and_write(read_array({parse_npy(bytes)}, {{}, {}}, data), data);
}

inline void libsvm(std::string_view bytes) {
  if (!is_libsvm(bytes)) return;
  Dataset data;
  label_and_write(read_libsvm(bytes, {{}, {}}, data), data);
}

inline void matrix_market(std::string_view bytes) {
  matrix_market_text(parse_matrix_market(bytes));
}

// The checksum is put right, or no mutation would get past it.
inline void model(std::string_view bytes) {
  const std::string file = with_checksum(std::string(bytes));
  const Model loaded = Model::load(std::as_bytes(std::span(file)));
  const Matrix<double> row(1, std::ssize(loaded.columns()));
  const Samples samples(row.view(), loaded.columns());
  const Context context{.threads = 1};
  loaded.to_bytes();
  loaded.transform(samples, context);
  loaded.predict(samples, context);
}

// Returns the Error's message, or nothing if the input was accepted.
inline std::string run(const std::string& target, std::string_view bytes) {
  static const std::map<std::string, void (*)(std::string_view)> targets{
      {"table", table},
      {"npy", npy},
      {"libsvm", libsvm},
      {"matrix_market", matrix_market},
      {"model", model}};
  try {
    targets.at(target)(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace ulmus::fuzz
