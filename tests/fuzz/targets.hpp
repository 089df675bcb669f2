// Each parser, driven as far as its result is used. Any outcome but a result or an Error is a bug.
#pragma once

#include <map>

#include "io/delimited/writer.hpp"
#include "io/matrix_market.hpp"
#include "io/npy/npy.hpp"
#include "io/registry.hpp"
#include "model/safetensors.hpp"
#include "schema/dataset.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus::fuzz {

// Whatever format the bytes are in. libmatio reads only files on disk.
inline void data_file(std::string_view bytes) {
  const ReadOptions options;
  const std::optional<Layout> no_layout;
  const ReadRequest request{options, no_layout};
  Dataset data = interpret(read_table(open_bytes(std::string(bytes), options), request), request);
  make_labels(data.target, Task::classify, data.summary);
  const Matrix<double> certain(data.features.samples().rows(), 1, 1);
  results_text(data.table, {certain, {"a"}}, "out.csv");
}

inline void npy(std::string_view bytes) {
  if (bytes.starts_with(npy_magic)) list_targets(array_labels(parse_npy(bytes)), {});
  data_file(bytes);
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
      {"table", data_file},
      {"npy", npy},
      {"libsvm", data_file},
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
